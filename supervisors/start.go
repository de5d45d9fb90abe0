package supervisors

import (
	"context"
	"log/slog"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/internal/logging"
)

// Tree is a running supervision tree.
type Tree struct {
	*actors.Env
	supervisor *supervisor
}

// Start completes env, which brings the settings, log, launcher and job runner, and spawns the tree on it.
func Start(env *actors.Env, shared *jar.Jar, newRun Producer[*actors.RunRecord]) *Tree {
	s := &supervisor{env: env}
	env.System = actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return logging.ForLibrary(env.Log.Named("actor")) }))
	env.Spawn = s.spawn
	env.Root = actors.NewRef(env.System, string(actors.KindRoot))
	t := &Tree{env, s}
	t.Subscribe(t.log)
	s.start(env.System.Root, tree(newRun), env.Root, actors.NewRootRecord(actors.NewChromeRecord(env.Settings, shared)), actor.WithGuardian(s))
	return t
}

// Subscribe calls handle, which must not wait, with each event from now on.
func (t *Tree) Subscribe(handle func(actors.Event)) {
	t.System.EventStream.Subscribe(func(message any) {
		if event, ok := message.(actors.Event); ok {
			handle(event)
		}
	})
}

func (t *Tree) log(e actors.Event) {
	write := t.Log.Warn
	switch e.What {
	case actors.Launched, actors.Restored, actors.Parked, actors.Expired, actors.Woke:
		write = t.Log.Info
	}
	write(string(e.What), "actor", e.Actor, "reason", e.Reason)
}

// Actors are those that are running now.
func (t *Tree) Actors() (refs []*actors.Ref) {
	for _, m := range t.supervisor.members.Range {
		refs = append(refs, m.(*member).ref)
	}
	return refs
}

// Stop quits the browser, which lets it save its profile, and then stops every actor.
func (t *Tree) Stop() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*t.Settings.ShutdownTimeout)
	defer cancel()
	if err := t.ShutDown(ctx); err != nil {
		t.Log.Warn("the browser did not quit in time", "error", err)
	}
	t.Root.Stop()
	select {
	case <-t.Root.Done():
	case <-ctx.Done():
	}
	t.System.Shutdown()
}
