package intercept

import (
	"net/http"
	"strings"
	"sync/atomic"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/web"
)

// Gate applies a table, and the settings, to the requests of one live tab.
type Gate struct {
	// Judge is set in a person's own browser. It must not wait.
	Judge func(frame proto.FrameID, address string, isDocument bool) Standing

	table *Table
	site  *config.Site
	main  proto.FrameID
	// tried lists the challenges that have been answered. The table's lock guards it.
	tried []string
	// holding is set while responses are to stay paused.
	holding atomic.Bool
}

// Standing is what the person's grants make of a request.
type Standing int

// Only an open request meets the table. A rule could otherwise read one to another origin, or put a script in its page.
const (
	Open Standing = iota
	Private
	HeldBack
)

// NewGate makes the gate of the tab with that main frame.
func NewGate(table *Table, site *config.Site, main proto.FrameID) *Gate {
	return &Gate{table: table, site: site, main: main}
}

// paused is Fetch.requestPaused without the request's body.
type paused struct {
	RequestID    fetch.RequestID `json:"requestId"`
	FrameID      proto.FrameID   `json:"frameId"`
	ResourceType string          `json:"resourceType"`
	Request      struct {
		URL     string            `json:"url"`
		Method  string            `json:"method"`
		Headers map[string]string `json:"headers"`
	} `json:"request"`
	// One of these is set when it is the response that has been paused.
	Status      int    `json:"responseStatusCode"`
	ErrorReason string `json:"responseErrorReason"`
}

func (e *paused) header(name string) string {
	for key, value := range e.Request.Headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func (e *paused) isPreflight() bool {
	return e.Request.Method == http.MethodOptions && e.header("Access-Control-Request-Method") != ""
}

// Watch answers the requests that the session pauses.
func (g *Gate) Watch(s *cdp.Session) {
	cdp.On(s, proto.Event[paused]{Method: fetch.RequestPaused.Method}, func(e *paused) {
		if g.Judge != nil {
			switch g.Judge(e.FrameID, e.Request.URL, e.ResourceType == "Document") {
			case HeldBack: // for this reason alone, the tab stays on its page
				cdp.Post(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
				return
			case Private:
				cdp.Post(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
				return
			}
		}
		g.table.mu.Lock()
		defer g.table.mu.Unlock()
		if e.Status == 0 && e.ErrorReason == "" {
			g.requested(s, e)
		} else if !g.holding.Load() {
			g.answered(s, e)
		}
	})
	cdp.On(s, fetch.AuthRequired, func(e *fetch.EventAuthRequired) {
		g.table.mu.Lock()
		defer g.table.mu.Unlock()
		cdp.Post(s, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: new(g.challenged(e))})
	})
}

// HoldDocuments keeps the responses to a session's navigations from it. Releasing them ends all pausing.
func (g *Gate) HoldDocuments(s *cdp.Session) (release func() cdp.Awaited) {
	g.holding.Store(true)
	cdp.Post(s, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{
		{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse},
	}})
	return func() cdp.Awaited {
		defer g.holding.Store(false)
		return cdp.Send(s, fetch.Disable, cdp.Empty{})
	}
}

// Needs is what a tab must have set for its requests to pass through the gate.
type Needs struct {
	// Pause is set when requests have to be paused at all.
	Pause bool
	// A cache or a service worker would answer before a request reached the gate.
	NoCache, NoServiceWorkers bool
}

// Needs follows from the table as it is now.
func (g *Gate) Needs() (n Needs) {
	t := g.table
	t.mu.Lock()
	defer t.mu.Unlock()
	n.NoCache = len(t.rules) > 0 && !t.disabled || len(t.logins) > 0
	n.NoServiceWorkers = n.NoCache || len(g.site.Headers) > 0
	n.Pause = n.NoServiceWorkers || t.challenges || g.site.ProxyUser != nil
	return n
}

func (g *Gate) requested(s *cdp.Session, e *paused) {
	switch rule := g.table.decide(e); rule.Action {
	case Block:
		if !e.isPreflight() { // the page is told of the block, and not of a CORS failure
			cdp.Post(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
			return
		}
		fallthrough
	case Modify:
		cdp.Post(s, fetch.FulfillRequest, rule.Answer.to(e))
		return
	}
	origin, logins := web.Origin(e.Request.URL), g.table.logins
	if waiting, found := logins[""]; found && origin != "" && e.FrameID == g.main && e.ResourceType == "Document" {
		delete(logins, "")
		logins[origin] = waiting
	}
	// Chrome pauses each redirect anew, and drops the headers that the hop before was given.
	next, added := fetch.ContinueRequestParams{RequestID: e.RequestID}, map[string]string{}
	if l, found := logins[origin]; found && origin != "" && e.header("Authorization") == "" && !e.isPreflight() {
		switch l.scheme {
		case basic:
			added["Authorization"] = l.header()
		case "":
			next.InterceptResponse = new(true)
		}
	}
	for _, h := range g.site.Headers {
		if h.Origin == origin {
			added[http.CanonicalHeaderKey(h.Name)] = h.Value
		}
	}
	if len(added) > 0 {
		next.Headers = overlay(e.Request.Headers, added)
	}
	cdp.Post(s, fetch.ContinueRequest, next)
}

// answered has the response to a request that went out before its origin had asked for a password.
// If it has now asked for Basic, a redirect to the same address brings the request past requested again.
func (g *Gate) answered(s *cdp.Session, e *paused) {
	if e.Status != http.StatusUnauthorized || g.table.logins[web.Origin(e.Request.URL)].scheme != basic {
		cdp.Post(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		return
	}
	// With no body, Chrome would keep the 401's and not redirect.
	again := Answer{Status: http.StatusTemporaryRedirect, Body: "again", Headers: map[string]string{"Location": e.Request.URL}}
	cdp.Post(s, fetch.FulfillRequest, again.to(e))
}
