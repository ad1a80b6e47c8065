/* helper: pause_for */
static void pause_for(int milliseconds) { usleep(1000 * milliseconds); }

/* helper: status_of */
static cl_int status_of(cl_event event)
{
    cl_int state;
    succeeded(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &state, NULL));
    return state;
}

/* helper: forced */
static _Atomic int forced; /* a user event was set early, to end a clFlush that waited for it */

/* helper: open_if_stuck not_stuck */
static struct { pthread_t thread; cl_event *gates; int count, delay; _Atomic int returned; } guard;

static void *run_flush_guard(void *unused)
{
    for (int i = 0; i < guard.count; i++) {
        for (int waited = 0; waited < guard.delay && !guard.returned; waited++)
            pause_for(1);
        if (!guard.returned && status_of(guard.gates[i]) > CL_COMPLETE)
            forced = 1, clSetUserEventStatus(guard.gates[i], CL_COMPLETE);
    }
    return NULL;
}

/* clFlush may wait for the work. If it does, another thread sets these user events. */
static void open_if_stuck(int count, cl_event *gates, int milliseconds)
{
    guard.gates = gates, guard.count = count, guard.delay = milliseconds, guard.returned = 0;
    pthread_create(&guard.thread, NULL, run_flush_guard, NULL);
}

static void not_stuck(void)
{
    guard.returned = 1;
    pthread_join(guard.thread, NULL);
}

/* helper: set_unless_forced */
static void set_unless_forced(cl_event event)
{
    if (!forced || status_of(event) > CL_COMPLETE)
        CALL(clSetUserEventStatus(event, CL_COMPLETE));
}

/* helper: expect_held */
static void expect_held(cl_event event)
{
    cl_int state = status_of(event);
    if (state < CL_SUBMITTED && !forced)
        fail("a command did not wait for its events: its status is %d", state);
}

/* helper: set_later join_later */
static pthread_t setter;
static int setter_delay;

static void *run_setter(void *event)
{
    pause_for(setter_delay);
    set_unless_forced(event);
    return NULL;
}

/* Sets a user event from another thread, while this one is in a blocking call. */
static void set_later(cl_event event, int milliseconds)
{
    setter_delay = milliseconds;
    pthread_create(&setter, NULL, run_setter, event);
}

/* helper: join_later */
static void join_later(void)
{
    if (setter_delay)
        pthread_join(setter, NULL);
    setter_delay = 0;
}

/* helper: awaited */
static cl_int awaited(cl_event event, cl_int state)
{
    watch("waiting for a command's status to change");
    while (status_of(event) > state)
        pause_for(1);
    return status_of(event);
}

/* helper: expect_reaches */
static void expect_reaches(cl_event event, cl_int state)
{
    if (awaited(event, state) < 0)
        fail("a flushed command ended with error %d", status_of(event));
}

/* helper: expect_terminated */
static void expect_terminated(cl_event event)
{
    if (awaited(event, CL_COMPLETE) == CL_COMPLETE)
        fail("a command has CL_COMPLETE though its wait list failed");
}

/* helper: expect_not_queued */
static void expect_not_queued(cl_event event)
{
    if (status_of(event) == CL_QUEUED)
        fail("a command is still CL_QUEUED after its user event failed");
}

/* helper: calls new_calls note_call */
/* What one registered callback has been told. */
struct calls {
    _Atomic int count, status, arrival;
    void *_Atomic subject, *freed;
    void (*inside)(void);
};

static struct calls *new_calls(void) { return calloc(1, sizeof(struct calls)); }

static void note_call(struct calls *calls, void *subject, cl_int state)
{
    static _Atomic int arrivals;
    calls->subject = subject;
    calls->status = state;
    calls->arrival = ++arrivals;
    if (calls->inside && !calls->count)
        calls->inside();
    calls->count++;
}

/* helper: on_event */
static void CL_CALLBACK on_event(cl_event event, cl_int state, void *calls)
{
    note_call(calls, event, state);
}

/* helper: on_object */
static void CL_CALLBACK on_object(void *subject, void *calls) { note_call(calls, subject, 0); }

/* helper: expect_called */
#define ANY_STATUS 1000

static void expect_called(struct calls *calls, void *subject, cl_int state)
{
    watch("waiting for a callback");
    while (!calls->count)
        pause_for(1);
    if (calls->count != 1)
        fail("a callback was called %d times, expected once", calls->count);
    if (calls->subject != subject)
        fail("a callback was given another object than it was registered on");
    if (state != ANY_STATUS && (state < 0 ? calls->status >= 0 : calls->status != state))
        fail("a callback was given status %d, expected %d", calls->status, state);
}

/* helper: expect_not_called */
static void expect_not_called(const char *what, struct calls *calls)
{
    if (calls->count && !forced)
        fail("%s was called too early", what);
}

/* helper: expect_called_before */
static void expect_called_before(const char *what, struct calls *first, struct calls *second)
{
    if (!first->arrival || first->arrival > second->arrival)
        fail("%s came in the wrong order", what);
}


/* helper: start_repeating stop_repeating */
static void *run_repeater(void *data)
{
    struct calls *calls = data;
    do
        calls->inside();
    while (!calls->count);
    return NULL;
}

/* Another thread makes the calls over and over, until it is stopped. */
static void start_repeating(struct calls *calls)
{
    calls->subject = malloc(sizeof(pthread_t));
    pthread_create(calls->subject, NULL, run_repeater, calls);
}

static void stop_repeating(struct calls *calls)
{
    calls->count = 1;
    pthread_join(*(pthread_t *)calls->subject, NULL);
}
