// Repeats a valid call with one fault at a time, and judges what comes of each.
//
// First come the faults that must be refused, after which the frame must be as it was. Then come those that may mean
// something, and last the call itself. What a call accepts is submitted, and the submit may refuse it instead.
#ifndef SWEEP_H
#define SWEEP_H

#include <fnmatch.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "exceptions.h"
#include "faults.h"

// Sweeps `scoria_NAME`. The arguments are evaluated again for each fault.
#define SWEEP(name, ...) SWEEP_IN(try_##name(__VA_ARGS__))
// The same for an expression that calls one `try_NAME`, and gives the first status that is not OK.
#define SWEEP_IN(expression)                          \
    for (begin_sweep(HERE); sweep.round != FINISHED;) \
    judge((prepare(), (expression)))
// The second is evaluated only where the first succeeds.
#define THEN(first, second) ((sweep.first_status = (first)) ? sweep.first_status : (second))

// No call may take more than these, whatever it is given.
enum { MOST_SECONDS = 60 };
static const rlim_t MOST_BYTES = 4ull << 30;

typedef enum Round { REFUSALS, DOUBTS, VALID_CALL, FINISHED } Round;

static struct {
    const char *file;
    int line;
    Type *function;
    Round round;
    // The faults of this round that have been tried or passed over, and those that this call has been offered.
    size_t passed, offered;
    const Fault *fault;
    Slot slot;
    Outcome outcome;
    int exception;
    char label[256];
    struct {
        void *address;
        size_t size;
        uint64_t former;
    } patches[2];
    size_t patch_count;
    bool targets_are_set;
    ScoriaStatus first_status, own_status;
} sweep;

static int tries;
static bool exception_was_needed[COUNT(meaningful)];
// The last error before each try, to show whether the try leaves its own.
static char earlier_error[128];

static int first_match(const char *const *patterns, size_t count, const Fault *fault, const Slot *slot) {
    char by_function[sizeof sweep.label];
    snprintf(by_function, sizeof by_function, "%s %s.%s", fault->name, sweep.function->name, slot->field->name);
    for (size_t i = 0; i < count; i++) {
        if (fnmatch(patterns[i], sweep.label, 0) == 0 || fnmatch(patterns[i], by_function, 0) == 0) return (int)i;
    }
    return -1;
}

static bool offer(const Fault *fault, const Slot *slot) {
    if (sweep.fault || sweep.offered++ < sweep.passed) return false;
    sweep.passed++;
    sweep.slot = *slot;
    snprintf(sweep.label, sizeof sweep.label, "%s %s.%s", fault->name, slot->owner->name, slot->field->name);
    if (first_match(trusted, COUNT(trusted), fault, slot) >= 0) return false;
    sweep.exception = fault->outcome == REFUSED ? first_match(meaningful, COUNT(meaningful), fault, slot) : -1;
    sweep.outcome = sweep.exception >= 0 ? EITHER : fault->outcome;
    if ((sweep.outcome == REFUSED) == (sweep.round == REFUSALS)) sweep.fault = fault;
    return sweep.fault;
}

static void patch(void *address, size_t size, uint64_t value) {
    // What an argument points to may be a constant.
    const uintptr_t in_page = (uintptr_t)address % (uintptr_t)sysconf(_SC_PAGESIZE);
    if (mprotect((char *)address - in_page, in_page + size, PROT_READ | PROT_WRITE)) abort();
    sweep.patches[sweep.patch_count].address = address;
    sweep.patches[sweep.patch_count].size = size;
    sweep.patches[sweep.patch_count++].former = load(address, size);
    memcpy(address, &value, size);
}

static bool spoil(Type *function, void *arguments) {
    static Slots slots;
    sweep.function = function;
    if (sweep.round == VALID_CALL) return true;
    slots.count = sweep.offered = 0;
    find_fields(&slots, function, arguments, NULL);
    for (size_t i = 0; i < slots.count && !sweep.fault; i++) offer_faults(&slots, &slots.all[i]);
    return sweep.fault;
}

static ScoriaStatus mend(ScoriaStatus status) {
    for (size_t i = 0; i < sweep.patch_count; i++) {
        memcpy(sweep.patches[i].address, &sweep.patches[i].former, sweep.patches[i].size);
    }
    sweep.patch_count = 0;
    return sweep.own_status = status;
}

static void expect(bool holds, const char *complaint, const char *detail) {
    const char *label = sweep.fault ? sweep.label : sweep.round == REFUSALS ? "after its refusals" : "valid";
    check(sweep.file, sweep.line, holds, "scoria_%s, %s: %s <%s>", sweep.function->name, label, complaint, detail);
}

static void expect_success(ScoriaStatus status, const char *complaint) {
    expect(status == SCORIA_STATUS_OK, complaint, scoria_last_error());
    // Everything after it would fail too.
    if (status == SCORIA_STATUS_DEVICE_LOST) exit(EXIT_FAILURE);
}

static void begin_sweep(const char *file, int line) {
    memset(&sweep, 0, sizeof sweep);
    sweep.file = file;
    sweep.line = line;
}

static void prepare(void) {
    alarm(MOST_SECONDS);
    if (!sweep.targets_are_set) set_scratch_targets();
    sweep.targets_are_set = true;
    sweep.fault = NULL;
    spare_end = 0;
    scoria_mesh_release((ScoriaMesh){1});
    snprintf(earlier_error, sizeof earlier_error, "%s", scoria_last_error());
}

static ScoriaStatus settle(void) {
    sweep.targets_are_set = false;
    return submit_recorded();
}

static void expect_no_validation_message(void) {
    const char *message;
    while (OK(scoria_context_next_message(stage.context, &message)) && message) expect(false, "validation", message);
}

static void expect_the_usual_frame(void) {
    expect_success(settle(), "the next submit fails");
    expect(strcmp(draw_frame(&stage), USUAL_FRAME) == 0, "the next frame is wrong", stage.picture);
    expect_no_validation_message();
}

// The start of a name will do, as in "light 0" for `lights`.
static bool mentions(const char *message, const char *name) {
    char start[5] = {0};
    return strstr(message, memcpy(start, name, strnlen(name, 4)));
}

static void judge_refusal(ScoriaStatus status, const char *message) {
    const Fault *fault = sweep.fault;
    expect(sweep.outcome != ACCEPTED, "it is refused", message);
    expect(status != SCORIA_STATUS_INTERNAL, "it is an internal fault", message);
    expect(*message && strcmp(message, earlier_error) != 0, "it leaves no message", message);
    if (sweep.exception >= 0 && fault->status && status != fault->status) exception_was_needed[sweep.exception] = true;
    if (sweep.outcome != REFUSED) return;
    expect(!fault->status || sweep.own_status == fault->status, "the status is wrong", message);
    expect(names_causes(message, fault->causes), "the message lacks the cause", message);
    if (fault != &NULL_POINTER && fault != &UNKNOWN_ENUM) return;
    const Slot *slot = &sweep.slot;
    expect(mentions(message, slot->field->name) || mentions(message, slot->outer), "it is not named", message);
}

static void judge_acceptance(void) {
    expect(sweep.outcome != REFUSED, "it is accepted; refuse it, or list it in", "tests/misuse/exceptions.h");
    if (sweep.exception >= 0) exception_was_needed[sweep.exception] = true;
    if (spare_end) expect(load((char *)spare + spare_end, 4) == 0xCDCDCDCD, "it writes past the size", "");
}

static void judge(ScoriaStatus status) {
    if (sweep.fault) {
        tries++;
        if (status == SCORIA_STATUS_OK) status = settle();
        status == SCORIA_STATUS_OK ? judge_acceptance() : judge_refusal(status, scoria_last_error());
        expect_no_validation_message();
        return;
    }
    if (sweep.round == VALID_CALL) {
        expect_success(status ? status : settle(), "it fails");
        sweep.function->swept = true;
        renew_the_scene();
    }
    if (sweep.round != DOUBTS) expect_the_usual_frame();
    sweep.passed = 0;
    sweep.round++;
}

// Says which try crashed, hung or ran out of memory.
static void name_the_try(int number) {
    const char *function = sweep.function ? sweep.function->name : "", *label = sweep.fault ? sweep.label : "";
    fprintf(stderr, "%s:%d: scoria_%s, %s: %s\n", sweep.file, sweep.line, function, label, strsignal(number));
    _exit(EXIT_FAILURE);
}

static void cap_memory_and_time(void) {
    const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGALRM};
    for (size_t i = 0; i < COUNT(signals); i++) signal(signals[i], name_the_try);
    CHECK(setrlimit(RLIMIT_DATA, &(struct rlimit){MOST_BYTES, MOST_BYTES}) == 0);
}

static void expect_filled(const Type *owner) {
    for (const Field *field = owner->fields; field->name; field++) {
        const Type *element = field->type->element;
        check(HERE, field->use != ONLY_NULL || !element, "%s.%s is null in every call; fill it in in calls.c",
              owner->name, field->name);
        const Type *inner = element ? element : field->type;
        if (inner->sort == STRUCT) expect_filled(inner);
    }
}

static void expect_nothing_was_missed(void) {
    for (size_t i = 0; i < COUNT(functions); i++) {
        const char *name = functions[i]->name;
        check(HERE, functions[i]->swept, "scoria_%s is not swept; add a valid call to calls.c: SWEEP(%s, ...);", name,
              name);
        expect_filled(functions[i]);
    }
    for (size_t i = 0; i < COUNT(meaningful); i++) {
        check(HERE, exception_was_needed[i], "nothing needs <%s>; remove it from exceptions.h", meaningful[i]);
    }
    printf("%d faults in %zu functions\n", tries, COUNT(functions));
}

#endif
