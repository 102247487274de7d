# The games of this folder through pkg-config, as in: make -f <this file> game
VPATH = $(dir $(lastword $(MAKEFILE_LIST)))

game: package = costate
keys: package = costate-sfml
rewinding: package = costate-rewind-check
saving: package = costate-saves

%: %.cpp
	$(CXX) -std=c++20 $(CXXFLAGS) $< -o $@ $$(pkg-config --cflags --libs $(package))
