#pragma once

// The header of one of the game's libraries, which a test edits.

struct Voice {
    int volume = 1;
};

/// The game defines this.
void say(const char* word);
int volume_of(const Voice& voice);
