// Calls the library as a C game would, and as one with mistakes in it would. The argument is the digest of `heist`.

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "affect.h"

#define HEIST "../../../scenarios/heist/scenario.toml"
enum { THIEF, ALDO, BERTA, JEWEL };
enum { ANN, BOB };

static void expect(bool holds, int line, const char *claim) {
    if (holds) return;
    fprintf(stderr, "calls.c:%d: %s does not hold. The last error: %s\n", line, claim, affect_last_error());
    exit(1);
}
#define EXPECT(claim) expect(claim, __LINE__, #claim)
#define OK(call) EXPECT((call) == AFFECT_STATUS_OK)
#define FAILS(call, status, words) EXPECT((call) == AFFECT_STATUS_##status && strstr(affect_last_error(), words))
#define SAME(a, b) (strcmp(a, b) == 0)

static AffectPlace at(float x, float y) { return (AffectPlace){x, y, 0, 0}; }

static AffectSimulation *start(const char *path) {
    AffectScenario *scenario;
    AffectSimulation *game;
    uint64_t seed;
    OK(affect_scenario_load(path, &scenario));
    OK(affect_scenario_seed(scenario, &seed));
    OK(affect_new(scenario, seed, &game));
    affect_scenario_free(scenario);
    return game;
}

static AffectOutput step(AffectSimulation *game, double now) {
    AffectOutput output;
    OK(affect_step(game, now, &output));
    return output;
}

static AffectCue cue_of(AffectOutput output, AffectCueKind kind) {
    size_t i = 0;
    while (i < output.cue_count && output.cues[i].kind != kind) i++;
    expect(i < output.cue_count, __LINE__, "there is such a cue");
    return output.cues[i];
}

static AffectState state_of(AffectSimulation *game, uint64_t who) {
    AffectState state;
    OK(affect_states(game, &who, 1, &state));
    return state;
}

static float level_of(AffectSimulation *game, uint64_t who, const char *emotion) {
    float level;
    OK(affect_levels(game, emotion, &who, 1, &level));
    return level;
}

typedef struct { char text[33]; } Digest;

static Digest digest_of(AffectSimulation *game) {
    Digest digest;
    size_t length;
    OK(affect_digest(game, digest.text, sizeof digest.text, &length));
    return digest;
}

// At 60 Hz, from wherever it is.
static Digest play_out(AffectSimulation *game) {
    AffectClock clock;
    OK(affect_clock(game, &clock));
    for (double now = clock.now; !clock.is_over; now += 1 / 60.0) {
        step(game, now);
        OK(affect_clock(game, &clock));
    }
    return digest_of(game);
}

static void heist_ends_as_in_the_harness_and_so_does_a_save_of_it(const char *digest) {
    AffectSimulation *game = start(HEIST), *later;
    step(game, 30);
    size_t length;
    FAILS(affect_save(game, NULL, 0, &length), SHORT_BUFFER, "are needed");
    uint8_t *save = malloc(length);
    OK(affect_save(game, save, length, &length));
    EXPECT(SAME(play_out(game).text, digest));

    AffectScenario *heist;
    const char *losses;
    OK(affect_scenario_load(HEIST, &heist));
    OK(affect_new_empty(heist, 99, &later));
    FAILS(affect_restore(later, save, length / 2, &losses), BAD_SAVE, "damaged");
    OK(affect_restore(later, save, length, &losses));
    EXPECT(SAME(losses, "") && SAME(play_out(later).text, digest));
    free(save);
    affect_scenario_free(heist);
    affect_free(later);
    affect_free(game);
}

static void a_guard_hears_the_gravel_and_says_why(void) {
    AffectSimulation *game = start(HEIST);
    size_t length;
    FAILS(affect_why(game, ALDO, NULL, 0, &length), REFUSED, "not been traced");
    OK(affect_trace_only(game, 30, (uint64_t[]){ALDO}, 1));
    OK(affect_watch(game, "suspicion", 0.25f));

    AffectOutput output = step(game, 6);
    AffectCue turned = cue_of(output, AFFECT_CUE_KIND_TURNED), crossed = cue_of(output, AFFECT_CUE_KIND_CROSSED);
    AffectState aldo = state_of(game, ALDO);
    EXPECT(turned.who == ALDO && SAME(turned.previous, "calm") && SAME(turned.text, "suspicious"));
    EXPECT(crossed.who == ALDO && SAME(crossed.text, "suspicion") && crossed.level == 0.25f && crossed.flag);
    EXPECT(SAME(cue_of(output, AFFECT_CUE_KIND_SAID).text, "Who's there?"));
    EXPECT(SAME(aldo.kind, "Aldo") && SAME(aldo.mood, "suspicious") && SAME(aldo.doing, "investigate"));
    EXPECT(level_of(game, ALDO, "suspicion") > 0.25f && level_of(game, THIEF, "suspicion") == 0);
    float awareness;
    OK(affect_awareness(game, ALDO, THIEF, &awareness));
    EXPECT(awareness > 0.1f);

    FAILS(affect_why(game, ALDO, NULL, 0, &length), SHORT_BUFFER, "holds 0");
    char *why = malloc(length);
    FAILS(affect_why(game, ALDO, why + 1, length - 1, &length), SHORT_BUFFER, "are needed");
    OK(affect_why(game, ALDO, why, length, &length));
    EXPECT(strlen(why) == length - 1 && strstr(why, "odd sound"));
    free(why);

    output = step(game, 70);
    AffectCue missed = cue_of(output, AFFECT_CUE_KIND_MISSED);
    EXPECT(missed.who == BERTA && missed.other == JEWEL && !state_of(game, THIEF).is_present);
    EXPECT(cue_of(output, AFFECT_CUE_KIND_LEFT).who == JEWEL && cue_of(output, AFFECT_CUE_KIND_NOTICED).other != AFFECT_NOBODY);
    affect_free(game);
}

static void the_game_moves_a_newcomer_and_removes_it(void) {
    AffectSimulation *game = start(HEIST);
    uint64_t guards[3];
    size_t count;
    OK(affect_spawn(game, 77, "Aldo", at(3, 2)));
    OK(affect_named(game, "@guards", guards, 3, &count));
    EXPECT(count == 3);
    OK(affect_take_over_walking(game));
    AffectOutput output = step(game, 0);
    EXPECT(output.command_count == 4);
    AffectCommand walk = output.commands[3];
    EXPECT(walk.kind == AFFECT_COMMAND_KIND_WALK && walk.who == 77 && walk.speed == 1.5f && SAME(walk.action, "patrol"));

    AffectPlace route[64];
    OK(affect_route(game, 77, walk.place, route, 64, &count));
    EXPECT(count > 0 && route[count - 1].x == walk.place.x && route[count - 1].y == walk.place.y);
    OK(affect_set_poses(game, &(AffectPose){77, at(4.5f, 2), 0, -3}, 1));
    AffectPose pose = state_of(game, 77).pose;
    EXPECT(pose.place.x == 4.5f && pose.facing_x == 0 && pose.facing_y == -1);

    const AffectCommand *running;
    OK(affect_running(game, &running, &count));
    EXPECT(count == 4 && running[3].id == walk.id);
    OK(affect_despawn(game, 77));
    output = step(game, 0.1);
    EXPECT(output.commands[0].kind == AFFECT_COMMAND_KIND_HALT && output.commands[0].id == walk.id);
    FAILS(affect_finish(game, walk.id, true), STALE_ID, "not under way");
    FAILS(affect_despawn(game, 77), STALE_ID, "no actor 77");
    affect_free(game);
}

static void an_event_angers_and_an_action_is_the_games_to_finish(void) {
    AffectSimulation *game = start("inn.toml");
    AffectEvent insult = affect_event("insult");
    insult.source = BOB;
    insult.target = ANN;
    OK(affect_emit(game, &insult));
    float relation;
    OK(affect_relation(game, ANN, BOB, &relation));
    EXPECT(level_of(game, ANN, "anger") > 0 && relation < 0);

    OK(affect_set_name(game, BOB, "Bjørn"));
    OK(affect_take_over_action(game, "toast"));
    OK(affect_order(game, ANN, "toast", AFFECT_NOBODY));
    AffectOutput output = step(game, 1);
    AffectCue happened = cue_of(output, AFFECT_CUE_KIND_HAPPENED);
    EXPECT(SAME(happened.text, "insult") && happened.who == BOB && happened.other == ANN);
    AffectCommand toast = output.commands[0];
    EXPECT(toast.kind == AFFECT_COMMAND_KIND_START && toast.target == BOB && toast.has_place && toast.place.x == 2);
    EXPECT(toast.argument_count == 2 && SAME(toast.arguments[0].name, "duration") && toast.arguments[0].number == 2);
    EXPECT(toast.arguments[1].kind == AFFECT_ARGUMENT_KIND_TEXT && SAME(toast.arguments[1].text, "Skål, Bjørn!"));
    OK(affect_finish(game, toast.id, true));
    EXPECT(cue_of(step(game, 2), AFFECT_CUE_KIND_OBEYED).flag);
    affect_free(game);
}

static void the_scenarios_own_changes_are_cued(void) {
    AffectSimulation *game = start("inn.toml");
    AffectOutput output = step(game, 7);
    AffectCue gate = cue_of(output, AFFECT_CUE_KIND_GATE), rat = cue_of(output, AFFECT_CUE_KIND_SPAWNED);
    EXPECT(SAME(gate.text, "door") && gate.flag && cue_of(output, AFFECT_CUE_KIND_PLACED).place.x == 7);
    EXPECT(SAME(rat.text, "rat") && rat.place.x == 7 && cue_of(output, AFFECT_CUE_KIND_DESPAWNED).who == rat.who);

    char ending[8];
    size_t length;
    OK(affect_set_stat(game, ANN, "coins", 9));
    step(game, 8);
    OK(affect_ending(game, ending, sizeof ending, &length));
    EXPECT(SAME(ending, "rich"));
    affect_free(game);
}

static AffectFile file(const char *path, const char *text) { return (AffectFile){path, (const uint8_t *)text, strlen(text)}; }

static void a_bad_file_gives_its_line_and_a_reload_its_losses(void) {
    AffectScenario *scenario;
    AffectFile files[] = {
        file("inn/inn.toml", "map.rows = '..........'\ncharacters.Ann = { start = [0, 0], profile = '../ann.toml' }"),
        file("./ann.toml", "extends = 'stock:hothead'\npersonality.opennes = 0.4"),
    };
    FAILS(affect_scenario_load_files("inn/inn.toml", files, 2, &scenario), BAD_FILE, "ann.toml:2: unknown key `opennes`");
    EXPECT(scenario == NULL);
    FAILS(affect_scenario_load_files("inn/inn.toml", files, 1, &scenario), BAD_FILE, "inn.toml:2:");
    FAILS(affect_scenario_load("absent.toml", &scenario), BAD_FILE, "absent.toml");

    AffectSimulation *game = start("inn.toml");
    const char *losses;
    files[1] = file("ann.toml", "extends = 'stock:hothead'");
    OK(affect_scenario_load_files("inn/inn.toml", files, 2, &scenario));
    OK(affect_reload(game, scenario, &losses));
    EXPECT(strstr(losses, "no `Bob` any more"));
    affect_scenario_free(scenario);
    affect_free(game);
}

static void a_mistake_is_an_error_and_changes_nothing(void) {
    AffectSimulation *game = start(HEIST), *none;
    Digest before = digest_of(game);
    AffectOutput output;
    uint64_t ids[3];
    size_t count;
    FAILS(affect_new(NULL, 1, &none), NULL_POINTER, "`scenario`");
    FAILS(affect_step(NULL, 1, &output), NULL_POINTER, "`game`");
    FAILS(affect_step(game, 1, NULL), NULL_POINTER, "`output`");
    FAILS(affect_step(game, NAN, &output), OUT_OF_RANGE, "`now`");
    FAILS(affect_step(game, -1, &output), OUT_OF_RANGE, "`now`");
    FAILS(affect_spawn(game, 9, NULL, at(1, 1)), NULL_POINTER, "`kind`");
    FAILS(affect_spawn(game, 9, "Ald\xf8", at(1, 1)), NOT_UTF8, "`kind`");
    FAILS(affect_spawn(game, 9, "Aldoo", at(1, 1)), UNKNOWN_NAME, "`Aldo`");
    FAILS(affect_spawn(game, 9, "Aldo", at(INFINITY, 1)), OUT_OF_RANGE, "`place`");
    FAILS(affect_spawn(game, ALDO, "Aldo", at(1, 1)), REFUSED, "taken");
    FAILS(affect_spawn(game, AFFECT_NOBODY, "Aldo", at(1, 1)), OUT_OF_RANGE, "AFFECT_NOBODY");
    FAILS(affect_members(game, ids, 3, &count), SHORT_BUFFER, "4 are needed");
    FAILS(affect_members(game, NULL, 4, &count), NULL_POINTER, "`buffer`");
    FAILS(affect_members(game, ids, (size_t)-1, &count), OUT_OF_RANGE, "`buffer`");
    FAILS(affect_set_poses(game, ((AffectPose[]){{ALDO, at(3, 3), 0, 0}, {9, at(3, 3), 0, 0}}), 2), STALE_ID, "no actor 9");
    FAILS(affect_set_poses(game, (&(AffectPose){ALDO, at(3, 3), NAN, 0}), 1), OUT_OF_RANGE, "facing");
    FAILS(affect_watch(game, "angre", 0.5f), UNKNOWN_NAME, "`angre`");
    FAILS(affect_set_condition(game, ALDO, "suspects", 2), OUT_OF_RANGE, "`truth`");
    FAILS(affect_emit(game, NULL), NULL_POINTER, "`event`");
    FAILS(affect_set_executor(game, NULL, NULL), NULL_POINTER, "`run`");
    EXPECT(none == NULL && SAME(digest_of(game).text, before.text));
    affect_free(game);
    affect_free(NULL);
    affect_scenario_free(NULL);
}

typedef struct { AffectJob job; void *work; } Share;

static void *help(void *share) {
    ((Share *)share)->job(((Share *)share)->work);
    return NULL;
}

static void on_two_threads(void *calls, AffectJob job, void *work) {
    pthread_t thread;
    Share share = {job, work};
    EXPECT(pthread_create(&thread, NULL, help, &share) == 0);
    job(work);
    pthread_join(thread, NULL);
    ++*(int *)calls;
}

static void the_games_threads_change_no_result(void) {
    const char *crowd = "../../../scenarios/crowd/scenario.toml";
    AffectSimulation *alone = start(crowd), *helped = start(crowd);
    int calls = 0;
    OK(affect_set_executor(helped, on_two_threads, &calls));
    step(alone, 5);
    step(helped, 5);
    EXPECT(calls > 0 && SAME(digest_of(alone).text, digest_of(helped).text));
    affect_free(alone);
    affect_free(helped);
}

static bool on_one_side(void *wall, AffectPlace from, AffectPlace to) { return (from.y < *(float *)wall) == (to.y < *(float *)wall); }

static void the_games_level_blocks_sight_and_sound(void) {
    AffectSimulation *game = start(HEIST);
    float wall = 10.5f;
    bool sees;
    OK(affect_set_poses(game, &(AffectPose){BERTA, at(10, 9), 0, 1}, 1));
    OK(affect_sees(game, BERTA, at(10, 12), &sees));
    EXPECT(sees);
    OK(affect_set_space(game, on_one_side, on_one_side, &wall));
    OK(affect_sees(game, BERTA, at(10, 12), &sees));
    step(game, 6);
    EXPECT(!sees && SAME(state_of(game, ALDO).mood, "calm"));
    affect_free(game);
}

int main(int count, char **arguments) {
    EXPECT(count == 2 && affect_version() == AFFECT_VERSION);
    heist_ends_as_in_the_harness_and_so_does_a_save_of_it(arguments[1]);
    a_guard_hears_the_gravel_and_says_why();
    the_game_moves_a_newcomer_and_removes_it();
    an_event_angers_and_an_action_is_the_games_to_finish();
    the_scenarios_own_changes_are_cued();
    a_bad_file_gives_its_line_and_a_reload_its_losses();
    a_mistake_is_an_error_and_changes_nothing();
    the_games_threads_change_no_result();
    the_games_level_blocks_sight_and_sound();
}
