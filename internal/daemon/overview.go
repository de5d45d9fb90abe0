package daemon

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/internal/calls"
	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/policy"
	"github.com/openchrome/openchrome/internal/respond"
	"github.com/openchrome/openchrome/workflows"
)

// overview is all that the dashboard shows one caller, but for the pictures. Its times are in milliseconds.
type overview struct {
	Version   string              `json:"version"`
	Uptime    int64               `json:"uptimeMs"`
	Chrome    actors.BrowserState `json:"chrome"`
	Viewer    viewer              `json:"viewer"`
	Root      actors.Node         `json:"root"`
	Sessions  []sessionView       `json:"sessions"`
	Questions []consent.Question  `json:"questions"`
	// Calls are for an admin alone.
	Calls []calls.Entry `json:"calls"`
}

type viewer struct {
	Tenant   string `json:"tenant"`
	Scope    string `json:"scope"`
	Operator bool   `json:"operator"`
	Desktop  bool   `json:"desktop"`
}

type sessionView struct {
	ID     string      `json:"id"`
	Name   string      `json:"name"`
	Tenant string      `json:"tenant"`
	Idle   int64       `json:"idleMs"`
	Node   actors.Node `json:"node"`
	Tabs   []tabView   `json:"tabs"`
	Runs   []runView   `json:"runs"`
}

type tabView struct {
	ID     string `json:"id"`
	URL    string `json:"url"`
	Title  string `json:"title"`
	Asleep bool   `json:"asleep"`
	Dialog string `json:"dialog,omitzero"`
}

type runView struct {
	ID       string       `json:"id"`
	Name     string       `json:"name"`
	Status   string       `json:"status"`
	Total    int          `json:"total"`
	Finished int          `json:"finished"`
	Failed   int          `json:"failed"`
	Working  int          `json:"working"`
	Duration int64        `json:"durationMs"`
	Latest   []resultView `json:"latest"`
}

type resultView struct {
	Name     string `json:"name"`
	Failed   bool   `json:"failed"`
	Text     string `json:"text"`
	Duration int64  `json:"durationMs"`
}

const (
	// An overview answers even when the browser does not.
	titlePatience = 300 * time.Millisecond

	shownCalls, shownEndedRuns, shownResults = 30, 3, 4
	longestMasked, longestShown              = 8 << 10, 300
)

func (s *Server) serveOverview(w http.ResponseWriter, r *http.Request, who Caller) {
	ctx, cancel := context.WithTimeout(r.Context(), treePatience)
	defer cancel()
	root, rootErr := s.Product.Node(ctx)
	sessions, err := s.Sessions(ctx, who)
	if err := cmp.Or(rootErr, err); err != nil {
		respond.Fault(w, err)
		return
	}
	view := overview{
		Version: s.version, Uptime: time.Since(s.started).Milliseconds(), Viewer: viewer{who.Tenant, who.Scope.String(), who.Operator, s.settings.Desktop},
		Root: root, Sessions: make([]sessionView, len(sessions)), Questions: s.questionsFor(who, sessions),
	}
	if !who.Operator {
		view.Root = withoutReasons(root)
	}
	view.Chrome, _ = s.Product.BrowserState(ctx)
	var asking sync.WaitGroup
	for i, session := range sessions {
		asking.Go(func() { view.Sessions[i] = s.viewSession(ctx, session) })
	}
	asking.Wait()
	if who.Scope >= policy.Admin {
		view.Calls = s.Calls.Recent(shownCalls, func(call calls.Entry) bool { return who.Sees(call.Tenant) })
	}
	respond.JSON(w, http.StatusOK, view)
}

// withoutReasons is for the actors that tenants share, as why one failed may name another tenant's page.
func withoutReasons(n actors.Node) actors.Node {
	n.Last = ""
	for i, child := range n.Children {
		n.Children[i] = withoutReasons(child)
	}
	return n
}

func (s *Server) viewSession(ctx context.Context, session *actors.Session) sessionView {
	view := sessionView{
		ID: session.ID(), Name: session.Name(), Tenant: session.Access().Tenant,
		Idle: time.Since(session.LastUsed()).Milliseconds(), Node: session.Node(ctx),
	}
	ended := 0
	for _, child := range slices.Backward(view.Node.Children) {
		if child.Kind != actors.KindRun || child.State != actors.ActorRunning {
			continue
		}
		run, err := workflows.Run{Session: session, ID: child.Name}.Glance(ctx)
		if err != nil {
			continue
		} else if run.Ended() {
			ended++
		}
		if !run.Ended() || ended <= shownEndedRuns {
			view.Runs = append(view.Runs, s.viewRun(child.Name, run))
		}
	}
	ctx, cancel := context.WithTimeout(ctx, titlePatience)
	defer cancel()
	for _, worker := range view.Node.Children {
		for _, node := range worker.Children {
			if node.Tab != nil {
				view.Tabs = append(view.Tabs, s.viewTab(ctx, node.Tab))
			}
		}
	}
	return view
}

func (s *Server) viewTab(ctx context.Context, tab *actors.Tab) tabView {
	state := tab.State(ctx)
	view := tabView{ID: tab.ID(), URL: s.shown(state.URL), Title: s.shown(state.Title), Asleep: state.Asleep}
	if state.Dialog != nil {
		view.Dialog = state.Dialog.Type
	}
	return view
}

func (s *Server) viewRun(id string, run workflows.Snapshot) runView {
	view := runView{
		ID: id, Name: s.shown(run.Name), Status: run.Status(), Duration: run.Duration.Milliseconds(),
		Total: run.Total, Finished: len(run.Finished), Failed: run.Failed, Working: run.Working,
	}
	for _, result := range slices.Backward(run.Finished[max(0, len(run.Finished)-shownResults):]) {
		text := cmp.Or(result.Summary, string(result.Data[:min(len(result.Data), longestMasked)]))
		if result.Fault != nil {
			text = result.Fault.Message
		}
		view.Latest = append(view.Latest, resultView{s.shown(result.Name), result.Status == workflows.Failed, s.shown(text), result.Duration.Milliseconds()})
	}
	return view
}

// shown masks text before it shortens it, as half a secret would not be recognised.
func (s *Server) shown(text string) string {
	if text = s.mask(text[:min(len(text), longestMasked)]); len(text) > longestShown {
		text = text[:longestShown] + "…"
	}
	return strings.ToValidUTF8(text, "")
}
