#include <stdio.h>
#include <stdlib.h>
#include "affect.h"

static void check(AffectStatus status) {
    if (status == AFFECT_STATUS_OK) return;
    fprintf(stderr, "%s\n", affect_last_error());
    exit(1);
}

int main(void) {
    const uint64_t thief = 0, aldo = 1;
    AffectScenario *heist;
    AffectSimulation *game;
    if (affect_version() != AFFECT_VERSION) return 1;
    check(affect_scenario_load("../../scenarios/heist/scenario.toml", &heist));
    check(affect_new(heist, 1, &game));
    check(affect_trace_all(game, 30));
    check(affect_order(game, thief, "hide", AFFECT_NOBODY)); // The player runs over the gravel.

    for (int frame = 0; frame < 6 * 60; frame++) {
        AffectOutput output;
        check(affect_step(game, frame / 60.0, &output));
        for (size_t i = 0; i < output.cue_count; i++)
            if (output.cues[i].kind == AFFECT_CUE_KIND_SAID) puts(output.cues[i].text);
    }

    char why[4096];
    size_t length;
    check(affect_why(game, aldo, why, sizeof why, &length));
    puts(why);
    affect_free(game);
    affect_scenario_free(heist);
}
