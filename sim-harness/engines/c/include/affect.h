// Affect: characters whose feelings change what they do. Made by cbindgen from `src`; do not edit.
//
// - A pointer is null, which is an error unless it is for an empty array, or points to what its type and count say.
//   A handle is not used once it is freed.
// - A simulation is in one call at a time, so a callback must not call it. No callback may throw.
// - Texts are UTF-8 and end in a zero. No pointer of yours is kept after a call, but for a callback's `user`.
// - A call with `buffer`, `capacity` and `length` writes the number of items to `*length`, with a text's terminator.
//   If they do not fit, it gives AFFECT_STATUS_SHORT_BUFFER. So ask with NULL and 0 to learn the length.

#ifndef AFFECT_H
#define AFFECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of this interface. It rises whenever a function or a struct changes.
#define AFFECT_VERSION 1

// In place of an id: no one.
#define AFFECT_NOBODY UINT64_MAX

// How a call ended. After any but `Ok`, `affect_last_error` says more. A call that is refused changes no simulation.
typedef enum AffectStatus {
  // It worked.
  AFFECT_STATUS_OK = 0,
  // A pointer is null.
  AFFECT_STATUS_NULL_POINTER = 1,
  // A text is not UTF-8.
  AFFECT_STATUS_NOT_UTF8 = 2,
  // The buffer is too short. The length that it needs has been written.
  AFFECT_STATUS_SHORT_BUFFER = 3,
  // A number is out of its range.
  AFFECT_STATUS_OUT_OF_RANGE = 4,
  // Nobody has this id, or the command is not under way.
  AFFECT_STATUS_STALE_ID = 5,
  // There is no kind, event, emotion or the like of that name.
  AFFECT_STATUS_UNKNOWN_NAME = 6,
  // It cannot be done just now, or not by this one.
  AFFECT_STATUS_REFUSED = 7,
  // A file is missing or faulty. The message gives each fault as `file:line: what`, one to a line.
  AFFECT_STATUS_BAD_FILE = 8,
  // The bytes are not a save that this release can open.
  AFFECT_STATUS_BAD_SAVE = 9,
  // A bug in Affect. The simulation that it struck can only be freed.
  AFFECT_STATUS_PANIC = 10,
} AffectStatus;

// What a command asks for.
typedef enum AffectCommandKind {
  // Carry out `action`, and finish it.
  AFFECT_COMMAND_KIND_START = 0,
  // Move `who` towards `place` at `speed`. Finish it on arrival, or with a failure if there is no way.
  AFFECT_COMMAND_KIND_WALK = 1,
  // Stop what was started under `id`.
  AFFECT_COMMAND_KIND_HALT = 2,
} AffectCommandKind;

// Which field of an argument holds its value.
typedef enum AffectArgumentKind {
  // `number`
  AFFECT_ARGUMENT_KIND_NUMBER = 0,
  // `flag`
  AFFECT_ARGUMENT_KIND_FLAG = 1,
  // `text`
  AFFECT_ARGUMENT_KIND_TEXT = 2,
  // `actor`
  AFFECT_ARGUMENT_KIND_ACTOR = 3,
  // `place`
  AFFECT_ARGUMENT_KIND_PLACE = 4,
} AffectArgumentKind;

// What a cue tells of, and which of its fields apply.
typedef enum AffectCueKind {
  // `who` has turned from the mood `previous` to the mood `text`.
  AFFECT_CUE_KIND_TURNED = 0,
  // The emotion `text` of `who` has crossed the watched `level`, upwards if `flag`.
  AFFECT_CUE_KIND_CROSSED = 1,
  // `who` has become fully aware of `other`.
  AFFECT_CUE_KIND_NOTICED = 2,
  // `who` sees that the thing `other` is not where it was.
  AFFECT_CUE_KIND_MISSED = 3,
  // The event `text` took place, done by `who` to `other`. Either may be `AFFECT_NOBODY`.
  AFFECT_CUE_KIND_HAPPENED = 4,
  // `who` says `text`.
  AFFECT_CUE_KIND_SAID = 5,
  // The scenario has added `who`, of the kind `text`, at `place`.
  AFFECT_CUE_KIND_SPAWNED = 6,
  // The scenario has taken away `who`, whom it had added.
  AFFECT_CUE_KIND_DESPAWNED = 7,
  // The scenario has put `who` at `place`.
  AFFECT_CUE_KIND_PLACED = 8,
  // `who` has left the scene, and can be asked about until the game despawns them.
  AFFECT_CUE_KIND_LEFT = 9,
  // `who` is done with an order, and has succeeded if `flag`.
  AFFECT_CUE_KIND_OBEYED = 10,
  // The zone `text` has been blocked if `flag`, or else opened.
  AFFECT_CUE_KIND_GATE = 11,
} AffectCueKind;

// A scenario that has been loaded and checked. Threads may share it, and it may be freed while it is played.
typedef struct AffectScenario AffectScenario;

// A scenario being played. Any thread may use it, but only one at a time.
typedef struct AffectSimulation AffectSimulation;

// A position. One unit is a cell of the scenario's map, and whole numbers are the cells' centres.
typedef struct AffectPlace {
  // The column. East is more.
  float x;
  // The row. South is more.
  float y;
  // The height.
  float z;
  // The scenario's map is area 0.
  uint32_t area;
} AffectPlace;

// A share of a step's work.
typedef void (*AffectJob)(void *work);

// Calls `job(work)` once on each thread that is to help, and returns when all those calls have.
typedef void (*AffectRun)(void *user, AffectJob job, void *work);

// Whether nothing is in the way between two places.
typedef bool (*AffectIsClear)(void *user, struct AffectPlace from, struct AffectPlace to);

// Where someone is, and which way they look.
typedef struct AffectPose {
  // Whose it is.
  uint64_t who;
  // Where they are.
  struct AffectPlace place;
  // With `facing_y`, a direction of any length. Leave both 0, and one with senses looks the way that it moves.
  float facing_x;
  // South is more.
  float facing_y;
} AffectPose;

// What a game draws of someone.
typedef struct AffectState {
  // Where they are.
  struct AffectPose pose;
  // What the scenario declares them as.
  const char *kind;
  // "" for one without a mind.
  const char *mood;
  // The first of the actions that they are at, or "".
  const char *doing;
  // False once the scenario has taken them out of the scene.
  bool is_present;
} AffectState;

// A file that the game has read itself.
typedef struct AffectFile {
  // Such as "heist/guard.toml".
  const char *path;
  // Its contents.
  const uint8_t *bytes;
  // How many bytes they are.
  size_t length;
} AffectFile;

// An argument of an action.
typedef struct AffectArgument {
  const char *name;
  enum AffectArgumentKind kind;
  double number;
  bool flag;
  const char *text;
  uint64_t actor;
  struct AffectPlace place;
} AffectArgument;

// Something for the game to do. Each start or walk is either finished by the game or halted, exactly once.
typedef struct AffectCommand {
  // What it asks for.
  enum AffectCommandKind kind;
  // To finish it by.
  uint64_t id;
  // Whose it is.
  uint64_t who;
  // The scenario's name for the action; "" in a halt.
  const char *action;
  // Whom a start is aimed at, or `AFFECT_NOBODY`.
  uint64_t target;
  // Whether `place` applies.
  bool has_place;
  // Where a walk goes, or where the target of a start is.
  struct AffectPlace place;
  // Of a walk, in units a second.
  float speed;
  // Those of a start, such as `duration`.
  const struct AffectArgument *arguments;
  // How many they are.
  size_t argument_count;
} AffectCommand;

// Something to show, which needs no answer. A field that does not apply is `AFFECT_NOBODY`, "" or zero.
typedef struct AffectCue {
  enum AffectCueKind kind;
  uint64_t who;
  uint64_t other;
  const char *text;
  const char *previous;
  struct AffectPlace place;
  float level;
  bool flag;
} AffectCue;

// All that has come about since the last step. It lasts, with all that it points to, until the next.
typedef struct AffectOutput {
  // What the game must do. Halts come first.
  const struct AffectCommand *commands;
  // How many they are.
  size_t command_count;
  // What the game may want to show.
  const struct AffectCue *cues;
  // How many they are.
  size_t cue_count;
} AffectOutput;

// How far a simulation has come.
typedef struct AffectClock {
  // When the latest tick began, in seconds. After a restore, go on from here.
  double now;
  // When the next begins.
  double next_tick;
  // How many have been played.
  uint64_t ticks;
  // Whether `sim-harness run` would stop here: at an ending, or after the scenario's `ticks`.
  bool is_over;
} AffectClock;

// Something that happens in the game. Start from `affect_event`, since 0 is someone's id.
typedef struct AffectEvent {
  // One of the scenario's `events`.
  const char *name;
  // Who does it.
  uint64_t source;
  // Whom it befalls.
  uint64_t target;
  // Whom it is judged to befall in place of its target, as the owner of a chest that is robbed.
  uint64_t concerned;
  // A thing that tells of it to whoever sees that later.
  uint64_t evidence;
  // Where it is seen and heard. If null, where its parties are.
  const struct AffectPlace *place;
  // A factor on the emotions that it raises, from 0 to 1.
  float strength;
  // Whether the target, and whoever does not see the source, fails to learn who did it.
  bool is_covert;
  // Unless null, only these perceive it, besides its source and its target.
  const uint64_t *witnesses;
  // How many they are.
  size_t witness_count;
} AffectEvent;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The `AFFECT_VERSION` that the library was built with. Call nothing else if it is not the header's.
uint32_t affect_version(void);

// Writes the level of an emotion, from 0 to 1, for each of `count` ids.
enum AffectStatus affect_levels(struct AffectSimulation *game,
                                const char *emotion,
                                const uint64_t *ids,
                                size_t count,
                                float *levels);

// How much `who` likes `other`, from -1 to 1.
enum AffectStatus affect_relation(struct AffectSimulation *game, uint64_t who, uint64_t other, float *relation);

// How aware of `other` one with senses is, from 0 to 1.
enum AffectStatus affect_awareness(struct AffectSimulation *game, uint64_t who, uint64_t other, float *awareness);

// Whether `place` is within the sight and the cone of `who`, with nothing in between.
enum AffectStatus affect_sees(struct AffectSimulation *game, uint64_t who, struct AffectPlace place, bool *sees);

// The value of one of the scenario's `stats`.
enum AffectStatus affect_stat(struct AffectSimulation *game, uint64_t who, const char *stat, double *value);

// What a step at `place` costs `who`, as a multiple of its length.
enum AffectStatus affect_cost(struct AffectSimulation *game, uint64_t who, struct AffectPlace place, float *cost);

// The places that `who` would walk through to `to`, by its own costs. It ends as near as one can get.
enum AffectStatus affect_route(struct AffectSimulation *game,
                               uint64_t who,
                               struct AffectPlace to,
                               struct AffectPlace *buffer,
                               size_t capacity,
                               size_t *length);

// Lends the game's threads. No result depends on them. They pay from a few hundred characters.
enum AffectStatus affect_set_executor(struct AffectSimulation *game, AffectRun run, void *user);

// Lets the game's own level say what blocks sight and sound. Both are asked from the executor's threads, and only
// about places within range of each other. Zones and routes stay on the scenario's map.
enum AffectStatus affect_set_space(struct AffectSimulation *game, AffectIsClear sees, AffectIsClear hears, void *user);

// Adds a character or thing that the scenario declares as `kind`, under an id that nobody has.
enum AffectStatus affect_spawn(struct AffectSimulation *game, uint64_t who, const char *kind, struct AffectPlace place);

// Removes someone for good, and halts what they were doing. Others go on remembering them.
enum AffectStatus affect_despawn(struct AffectSimulation *game, uint64_t who);

// Everyone drops all that they keep about `who`.
enum AffectStatus affect_forget(struct AffectSimulation *game, uint64_t who);

// The ids of all who have not been despawned.
enum AffectStatus affect_members(struct AffectSimulation *game, uint64_t *buffer, size_t capacity, size_t *length);

// The ids of those who are present of a kind, of a "@group", or of "anyone".
enum AffectStatus affect_named(struct AffectSimulation *game,
                               const char *name,
                               uint64_t *buffer,
                               size_t capacity,
                               size_t *length);

// Says where these are. If one pose is at fault, nobody moves.
enum AffectStatus affect_set_poses(struct AffectSimulation *game, const struct AffectPose *poses, size_t count);

// Writes a state for each of `count` ids. Their texts last until this is next called.
enum AffectStatus affect_states(struct AffectSimulation *game, const uint64_t *ids, size_t count, struct AffectState *states);

// What the game has named someone, or else their kind and number.
enum AffectStatus affect_name(struct AffectSimulation *game, uint64_t who, char *buffer, size_t capacity, size_t *length);

// Says what sentences call someone.
enum AffectStatus affect_set_name(struct AffectSimulation *game, uint64_t who, const char *name);

// All that can change, but not what the game has taken over. Save straight after a step.
enum AffectStatus affect_save(struct AffectSimulation *game, uint8_t *buffer, size_t capacity, size_t *length);

// Goes on from a save exactly as if it had never been made, and ends a trace. If the scenario has been edited
// since, `losses` is as after `affect_reload`.
enum AffectStatus affect_restore(struct AffectSimulation *game, const uint8_t *bytes, size_t length, const char **losses);

// Goes on under an edited scenario. `losses` tells what had no place in it, one to a line, and lasts until the
// next reload or restore.
enum AffectStatus affect_reload(struct AffectSimulation *game, const struct AffectScenario *scenario, const char **losses);

// A hash of all that a save holds, as `sim-harness run` prints it: 32 digits and the terminator.
enum AffectStatus affect_digest(struct AffectSimulation *game, char *buffer, size_t capacity, size_t *length);

// Loads the scenario at `path` from the disk, with the files that it names. On a failure `*scenario` is null.
enum AffectStatus affect_scenario_load(const char *path, struct AffectScenario **scenario);

// The same from `files` alone, for a game whose assets are packed. `path` is that of one of them.
enum AffectStatus affect_scenario_load_files(const char *path,
                                             const struct AffectFile *files,
                                             size_t count,
                                             struct AffectScenario **scenario);

// Its `seed`, which `sim-harness run` plays it with.
enum AffectStatus affect_scenario_seed(const struct AffectScenario *scenario, uint64_t *seed);

// Its likely mistakes, one to a line.
enum AffectStatus affect_scenario_warnings(const struct AffectScenario *scenario, char *buffer, size_t capacity, size_t *length);

// Frees a scenario. Null is ignored.
void affect_scenario_free(struct AffectScenario *scenario);

// Starts a scenario with its characters and then its things, under ids from 0. On a failure `*game` is null.
enum AffectStatus affect_new(const struct AffectScenario *scenario, uint64_t seed, struct AffectSimulation **game);

// The same with nobody, for a game that spawns everyone itself or is about to restore a save.
enum AffectStatus affect_new_empty(const struct AffectScenario *scenario, uint64_t seed, struct AffectSimulation **game);

// Frees a simulation, and all that it has lent. Null is ignored.
void affect_free(struct AffectSimulation *game);

// The message of this thread's latest failure, or "". It lasts until the thread's next failure.
const char *affect_last_error(void);

// Plays every tick that begins by `now`, the game time in seconds since the game began.
enum AffectStatus affect_step(struct AffectSimulation *game, double now, struct AffectOutput *output);

// How far it has come.
enum AffectStatus affect_clock(struct AffectSimulation *game, struct AffectClock *clock);

// The name of the ending that has stopped it, or "".
enum AffectStatus affect_ending(struct AffectSimulation *game, char *buffer, size_t capacity, size_t *length);

// The starts and walks that are under way, as a game needs them after a restore. They last until this is next called.
enum AffectStatus affect_running(struct AffectSimulation *game, const struct AffectCommand **commands, size_t *count);

// Gives a cue whenever anyone's `emotion` crosses `level`, from 0 to 1. If a profile declares the emotion, spawn one
// who has that profile first.
enum AffectStatus affect_watch(struct AffectSimulation *game, const char *emotion, float level);

// The game moves everyone from now on, and gets a walk whenever a character is out of range of its target.
enum AffectStatus affect_take_over_walking(struct AffectSimulation *game);

// The game carries out this verb, such as "flee", in every action that has it.
enum AffectStatus affect_take_over_verb(struct AffectSimulation *game, const char *verb);

// The game does this action's work, and gets a start once the character is in place.
enum AffectStatus affect_take_over_action(struct AffectSimulation *game, const char *action);

// Says how a start or a walk has ended.
enum AffectStatus affect_finish(struct AffectSimulation *game, uint64_t command, bool has_succeeded);

// Takes a character from its brain, as for the player or a cutscene. It goes on feeling.
enum AffectStatus affect_take_control(struct AffectSimulation *game, uint64_t who);

// Gives it back to its brain.
enum AffectStatus affect_release(struct AffectSimulation *game, uint64_t who);

// Takes control of `who`, and has it start on an action. With `AFFECT_NOBODY` the action keeps its own target.
enum AffectStatus affect_order(struct AffectSimulation *game, uint64_t who, const char *action, uint64_t target);

// The same with a place as the target, as for a click on the ground.
enum AffectStatus affect_order_at(struct AffectSimulation *game, uint64_t who, const char *action, struct AffectPlace place);

// An event at full strength, by nobody and to nobody. It keeps the pointer `name`.
struct AffectEvent affect_event(const char *name);

// Lets an event happen. All have perceived it when this returns.
enum AffectStatus affect_emit(struct AffectSimulation *game, const struct AffectEvent *event);

// Says how far one of the scenario's conditions holds for `who` from now on, from 0 to 1.
enum AffectStatus affect_set_condition(struct AffectSimulation *game, uint64_t who, const char *condition, float truth);

// Leaves that condition to the scenario again.
enum AffectStatus affect_clear_condition(struct AffectSimulation *game, uint64_t who, const char *condition);

// Sets a stat, within its bounds.
enum AffectStatus affect_set_stat(struct AffectSimulation *game, uint64_t who, const char *stat, double value);

// Says where the game's attention is: within `radius` of these `centres`, or everywhere if that is infinite.
// Characters outside take few turns, with at most `far_turn` seconds between two.
enum AffectStatus affect_set_focus(struct AffectSimulation *game,
                                   const struct AffectPlace *centres,
                                   size_t count,
                                   float radius,
                                   double far_turn);

// Lets at most so many characters take a turn in one tick, or with 0 any number.
enum AffectStatus affect_set_budget(struct AffectSimulation *game, uint32_t turns);

// Blocks or opens a zone, as when the player uses a door.
enum AffectStatus affect_set_gate(struct AffectSimulation *game, const char *zone, bool is_solid);

// Records everyone from now on, and keeps the last `span` seconds. It changes nothing in the game, but slows it.
enum AffectStatus affect_trace_all(struct AffectSimulation *game, double span);

// The same for only these.
enum AffectStatus affect_trace_only(struct AffectSimulation *game, double span, const uint64_t *ids, size_t count);

// Records no more. The trace can still be read.
enum AffectStatus affect_end_trace(struct AffectSimulation *game);

// Why someone felt and acted as they did in the latest tick, in sentences. They must have been traced in one.
enum AffectStatus affect_why(struct AffectSimulation *game, uint64_t who, char *buffer, size_t capacity, size_t *length);

// The trace, as a file for `sim-harness explain` and `sim-harness report`.
enum AffectStatus affect_trace(struct AffectSimulation *game, uint8_t *buffer, size_t capacity, size_t *length);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* AFFECT_H */
