/* leaven.js reads and writes the structs of leaven.h word by word, so these must not move unnoticed. */
#include <leaven.h>

#define EXPECT_WORDS(type, words) _Static_assert(sizeof(void*) != 4 || sizeof(type) == (size_t)4 * (words), #type)

EXPECT_WORDS(leaven_error, 64);
EXPECT_WORDS(leaven_asset_info, 10);
EXPECT_WORDS(leaven_target, 4);
EXPECT_WORDS(leaven_setting, 5);
EXPECT_WORDS(leaven_value, 5);
EXPECT_WORDS(leaven_request, 16);
EXPECT_WORDS(leaven_atlas_item, 16);
EXPECT_WORDS(leaven_atlas_options, 12);
EXPECT_WORDS(leaven_frame, 15);
EXPECT_WORDS(leaven_atlas, 4);
EXPECT_WORDS(leaven_tileset_request, 14);
EXPECT_WORDS(leaven_tiling, 6);
EXPECT_WORDS(leaven_group, 8);
EXPECT_WORDS(leaven_crowd_state, 20);
