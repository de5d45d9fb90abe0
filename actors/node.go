package actors

import (
	"context"
	"maps"
	"slices"

	"github.com/openchrome/openchrome/breaker"
)

// Node is an actor and those below it at one moment, for an onlooker. Making one starts no actor.
type Node struct {
	Kind  Kind       `json:"kind"`
	Name  string     `json:"name,omitzero"`
	State ActorState `json:"state"`
	Failures
	// Breaker is the session's, or that of a tab's page.
	Breaker      breaker.State `json:"breaker,omitzero"`
	OpenElements int           `json:"openElementBreakers,omitzero"`
	Children     []Node        `json:"children,omitempty"`

	// Tab is set for a tab that its session lists.
	Tab *Tab `json:"-"`
}

// ActorState says whether a record has an actor.
type ActorState string

// An actor that is resting, or that its supervisor gave up on, is spawned when next needed.
const (
	ActorRunning ActorState = "running"
	ActorResting ActorState = "resting"
	ActorGivenUp ActorState = "given up"
)

type (
	describeRoot    struct{ Request[Node] }
	describeSession struct{ Request[[]Node] }
)

func nodeOf(kind Kind, name string, ref *Ref) Node {
	n := Node{Kind: kind, Name: name, State: ActorResting}
	if ref == nil {
		return n
	}
	if n.Failures = ref.history(); ref.life.Err() == nil {
		n.State = ActorRunning
	} else if verdict := ref.verdict.Load(); verdict != nil {
		n.State, n.Last = ActorGivenUp, verdict.Message
	}
	return n
}

// Node is the root with the actors that all clients share. Each session has a Node of its own.
func (e *Env) Node(ctx context.Context) (Node, error) { return Ask(ctx, e.root, &describeRoot{}) }

func (a *root) describe() Node {
	n := nodeOf(KindRoot, "", a.env.Root)
	for _, chrome := range a.allVenues() {
		n.Children = append(n.Children, nodeOf(KindChrome, chrome.Name, chrome.slot.current.Load()))
	}
	n.Children = append(n.Children, nodeOf(KindWatchdog, "", a.watchdog.current.Load()))
	return n
}

// Node is the session with its workers, their tabs, and its runs.
func (s *Session) Node(ctx context.Context) Node {
	ref := s.record.slot.current.Load()
	n := nodeOf(KindSession, s.Name(), ref)
	if n.Breaker = s.record.breaker.State(); n.State == ActorRunning {
		n.Children, _ = Ask(ctx, func(context.Context) (*Ref, error) { return ref, nil }, &describeSession{})
	}
	return n
}

func (a *session) describe() (nodes []Node) {
	tabs := map[*WorkerRecord][]Node{}
	for _, t := range a.openTabs() {
		n := nodeOf(KindTab, t.ID, t.slot.current.Load())
		if breakers := t.presentBreakers(); breakers != nil {
			n.Breaker, n.OpenElements = breakers.State()
		}
		if !t.worker.Passing {
			n.Tab = &Tab{a.env, t}
		}
		tabs[t.worker] = append(tabs[t.worker], n)
	}
	for _, w := range slices.SortedFunc(maps.Values(a.workers), func(a, b *WorkerRecord) int { return a.created.Compare(b.created) }) {
		n := nodeOf(KindWorker, w.ID, w.slot.current.Load())
		n.Children = tabs[w]
		nodes = append(nodes, n)
	}
	for _, r := range a.runs {
		nodes = append(nodes, nodeOf(KindRun, r.ID, r.slot.current.Load()))
	}
	return nodes
}
