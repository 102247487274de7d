#include "voice.hpp"

int volume_of(const Voice& voice) {
    return voice.volume;
}
