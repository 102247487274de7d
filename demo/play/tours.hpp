#pragma once

#include <string_view>

/// What each scene plays when it runs headless with no script.
namespace demo::tours {

inline constexpr std::string_view garden = R"(
0     press right    # light the fuse,
1     release right
1.5   press left     # get away,
2     release left
2     press right    # and run past the bomb to the fruit
3.5   release right
3.5   press up
4.75  release up     # linger by a row of bombs
8     press left
11    release left
11    press down     # out of these jaws in time,
12.25 release down
12.25 press left     # but not out of these
13.75 release left
13.75 press down
14.9  release down
14.9  press up
15.2  release up
15.2  press right
18.7  release right
18.7  press down     # the last fruit
21.2  release down
21.2  press left     # in the next round, stay in a flytrap's reach
22.6  release left
)";

inline constexpr std::string_view knight = R"(
0.5  press right
1    press sprint
1.6  release sprint
1.7  release right
2    press attack    # a combo, cancelled into a guard
2.1  release attack
2.45 press attack
2.5  release attack
2.6  press defend
4.3  press down
5.8  release defend
6    press attack    # a sneak attack
6.1  release attack
6.6  press right
6.8  release right
7    release down
7.2  press up        # a jump attack
7.3  release up
7.4  press attack
7.5  release attack
8.5  press down      # the special
8.6  release down
8.6  press right
8.7  release right
8.7  press attack
8.8  release attack
9.5  press left
11   release left
)";

inline constexpr std::string_view arena = R"(
0.5 press orc_walk
0.6 release orc_walk
0.5 press right
1   release right
1   press jump
1.1 release jump
2   press orc_run
2.1 release orc_run
2.5 press attack_a
2.6 release attack_a
3.2 press attack_b
3.3 release attack_b
4   press orc_attack
4.1 release orc_attack
4.2 press attack_c
4.3 release attack_c
)";

inline constexpr std::string_view heroine = R"(
0.5  press down     # sneak, and stand again
0.6  release down
1    press down
1.1  release down
1.2  press right
1.87 press jump     # just after the ledge
1.95 release jump
2.7  press jump     # just before the landing
2.8  release jump
2.9  release right
3    press fire
3.1  release fire
3.42 press down     # dive
3.5  release down
4    press right
5    release right
5.2  press fire
5.3  release fire
)";

inline constexpr std::string_view swarm = R"(
0   press right
1.5 release right
4   press up
4   press left
6   release up
7   release left
)";

inline constexpr std::string_view keep = R"(
8.5  press answer_1   # hear the hermit out
8.6  release answer_1
12   press answer_2
12.1 release answer_2
19.5 press right
20   press menu       # the held key carries on after the menu
20.1 release menu
21   press attack
21.1 release attack
22.5 press dodge      # run past the guards,
22.6 release dodge
24.5 release right    # and lose to them and the boss
42   press restart
42.5 press skip       # this time, skip the story
42.5 press right
42.6 release skip
45   release right
45.5 press slow       # the guards first
45.5 press heavy
45.6 release slow
45.6 release heavy
46.7 press heavy
46.8 release heavy
47.9 press heavy
48   release heavy
49.1 press heavy
49.2 release heavy
50.3 press heavy
50.4 release heavy
51.5 press attack
51.6 release attack
56   press down       # a cleave
56   release down
56.1 press right
56.1 release right
56.2 press attack
56.3 release attack
58   press right      # then the boss
60.5 release right
60.5 press heavy
60.6 release heavy
62.3 press heavy
62.4 release heavy
64.1 press heavy
64.2 release heavy
65.9 press heavy
66   release heavy
67.7 press heavy
67.8 release heavy
69.5 press heavy
69.6 release heavy
71.3 press heavy
71.4 release heavy
73.1 press slow
73.1 press heavy
73.2 release slow
73.2 release heavy
74.9 press heavy
75   release heavy
76.7 press heavy
76.8 release heavy
78.5 press heavy
78.6 release heavy
80.3 press heavy
80.4 release heavy
82.1 press heavy
82.2 release heavy
83.9 press heavy
84   release heavy
)";

} // namespace demo::tours
