package actors

import (
	"context"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/internal/fault"
)

// WorkerRecord is a lane of tabs that share a cookie jar. Ending its life closes them.
type WorkerRecord struct {
	WorkerSpec
	slot     slot
	session  *SessionRecord
	run      *RunRecord
	home     lodging
	created  time.Time
	life     context.Context
	end      context.CancelCauseFunc
	activity activity

	// attempt belongs to the worker actor. It makes a repeated startJob harmless.
	attempt int
}

func newWorkerRecord(session *SessionRecord, spec WorkerSpec) *WorkerRecord {
	w := &WorkerRecord{WorkerSpec: spec, session: session, created: time.Now()}
	if w.home.tier = Home; spec.chrome != nil {
		w.home.jar = spec.chrome.jar
	} else {
		w.chrome, w.home.jar = session.chrome, session.shared
	}
	w.home.chrome = w.chrome
	w.life, w.end = context.WithCancelCause(session.life)
	w.activity.touch()
	if spec.Isolated {
		w.home.jar = jar.NewIsolated()
		context.AfterFunc(w.life, w.home.jar.Close)
		if spec.CloneLogin {
			w.home.jar.StartAs(session.shared)
		}
	}
	return w
}

func (w *WorkerRecord) locator(env *Env) Locator {
	return func(ctx context.Context) (*Ref, error) {
		return Ask(ctx, (&Session{env, w.session}).actor, &findWorker{record: w})
	}
}

type (
	findTab struct {
		Request[*Ref]
		record *TabRecord
	}
	startJob struct {
		Request[struct{}]
		job Job
	}
)

type worker struct {
	env *Env
	*WorkerRecord
}

// NewWorker makes the actor that supervises a lane's tabs and does its job.
func NewWorker(env *Env, _ *Ref, record *WorkerRecord) actor.Actor { return &worker{env, record} }

func (a *worker) Receive(c actor.Context) {
	switch m := c.Message().(type) {
	case *findTab:
		if err := context.Cause(m.record.life); err != nil {
			m.Fail(err)
		} else {
			m.Answer(m.record.slot.ensure(a.env, c, KindTab, m.record.ID, m.record))
		}
	case *startJob:
		if m.job.Attempt > a.attempt {
			a.attempt = m.job.Attempt
			go a.do(a.env, m.job)
		}
		m.Fail(nil)
	}
}

// do outlives any one instance of the actor, so a restart neither loses nor repeats the job.
func (w *WorkerRecord) do(env *Env, job Job) {
	defer w.session.activity.begin()()
	session := &Session{env, w.session}
	ctx, interrupt := context.WithCancelCause(w.life)
	defer interrupt(nil)
	defer context.AfterFunc(w.run.jobs, func() { interrupt(errRunEnded) })()
	ctx, cancel := context.WithDeadlineCause(ctx, job.Deadline,
		fault.New(fault.Timeout, "the job did not finish within %s", time.Until(job.Deadline).Round(100*time.Millisecond)))
	defer cancel()
	var result JobResult
	if err := Contain(env.Log, func() error {
		result = w.session.key.client.RunJob(ctx, session, job)
		return nil
	}); err != nil {
		result.Fault = fault.From(err)
	}
	result.Index, result.Attempt, result.WorkerID = job.Index, job.Attempt, w.ID
	// The tab goes first, so that the next job has its place.
	if w.Passing && !result.Free {
		session.dismiss(w.ID)
	}
	session.report(job.Run, result)
}
