package daemon

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/policy"
	"github.com/openchrome/openchrome/internal/recording"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/respond"
	"github.com/openchrome/openchrome/internal/routine"
	"github.com/openchrome/openchrome/internal/web"
	"github.com/openchrome/openchrome/workflows"
	"github.com/openchrome/openchrome/workflows/plan"
)

// Most of these routes are calls of a tool, which decides what scope they need.
func (s *Server) mountRoutines() {
	for pattern, action := range map[string]string{
		"GET /api/routines": "list", "GET /api/routines/{name}": "show", "PUT /api/routines/{name}": "save", "DELETE /api/routines/{name}": "delete",
		"GET /api/routines/{name}/playwright": "export", "POST /api/routines/{name}/rename": "rename",
		"POST /api/routines/{name}/accept": "accept", "POST /api/routines/{name}/decline": "decline",
	} {
		s.Handle(pattern, policy.Read, s.asCall("routines", action))
	}
	for pattern, action := range map[string]string{
		"GET /api/recordings": "list", "GET /api/recordings/{id}": "show", "DELETE /api/recordings/{id}": "delete",
		"POST /api/recordings/{id}/stop": "stop", "POST /api/recordings/{id}/compile": "compile",
	} {
		s.Handle(pattern, policy.Read, s.closingWindow(s.asCall("recording", action)))
	}
	s.Handle("POST /api/recordings", policy.Write, s.startRecording)
	s.Handle("GET /api/recordings/{id}/keyframes/{entry}", policy.Read, serveKeyframe)
	s.Handle("POST /api/routines/{name}/run", policy.Read, s.asCall("routine_run", ""))
	s.Handle("POST /api/routines/{name}/rows", policy.Read, s.runRows)
}

// decode reads a body of JSON. No body leaves into as it is.
func decode(r *http.Request, into any) error {
	body, err := io.ReadAll(r.Body)
	if err == nil && len(body) > 0 {
		err = json.Unmarshal(body, into, json.RejectUnknownMembers(true))
	}
	if err != nil {
		return fault.New(fault.InvalidInput, "the body cannot be read: %w", err)
	}
	return nil
}

// scratchSession is one that no other request has.
func scratchSession(ctx context.Context, who Caller, kind string) (name string, end func()) {
	name = kind + "-" + rand.Text()[:6]
	return name, func() { _ = who.Client.End(context.WithoutCancel(ctx), name) }
}

// asCall makes a route of a tool, whose arguments are the body and the path's wildcards.
func (s *Server) asCall(tool, action string) Handler {
	return func(w http.ResponseWriter, r *http.Request, who Caller) {
		var args map[string]jsontext.Value
		if err := decode(r, &args); err != nil {
			respond.Fault(w, err)
			return
		}
		args = maps.Collect(maps.All(args)) // a body may be absent, or null
		for key, value := range map[string]string{"action": action, "name": r.PathValue("name"), "id": r.PathValue("id")} {
			if value != "" {
				args[key] = registry.JSON(value)
			}
		}
		session, end := scratchSession(r.Context(), who, "routine")
		defer end()
		answer(w, s.Product.Registry.Serve(r.Context(), who.Client, registry.Caller{Unnamed: session}, tool, registry.JSON(args)))
	}
}

func answer(w http.ResponseWriter, reply registry.Reply) {
	switch {
	case reply.Fault != nil:
		respond.JSON(w, respond.Status(reply.Fault), registry.Fields{"error": reply.Fault.Message, "reply": reply.Line()})
	case reply.View != "":
		respond.JSON(w, http.StatusOK, registry.Extend(reply.Line(), registry.Fields{"text": reply.Text()}))
	default:
		respond.JSON(w, http.StatusOK, reply.Line())
	}
}

const recordingSession = "recording"

func (s *Server) startRecording(w http.ResponseWriter, r *http.Request, who Caller) {
	var asked struct {
		URL string `json:"url"`
	}
	if err := decode(r, &asked); err != nil {
		respond.Fault(w, err)
		return
	}
	address, err := page.Address(asked.URL)
	if err != nil {
		respond.Fault(w, err)
		return
	}
	name, end := scratchSession(r.Context(), who, recordingSession)
	// The person who types an address here has given their consent to it.
	if session, err := who.Client.Session(r.Context(), name); err == nil && who.Operator {
		session.Grants().Add(web.Origin(address))
	}
	reply := s.Product.Registry.Serve(r.Context(), who.Client, registry.Caller{Unnamed: name}, "recording", registry.JSON(registry.Fields{"action": "start", "url": address}))
	if reply.Fault != nil {
		end()
	}
	answer(w, reply)
}

// closingWindow ends the session that startRecording opened, once it is no longer being recorded.
func (s *Server) closingWindow(handle Handler) Handler {
	return func(w http.ResponseWriter, r *http.Request, who Caller) {
		live := recording.For(who.Client.Access).Live(r.PathValue("id"))
		if handle(w, r, who); live != nil && live.Session.Witness() == nil && strings.HasPrefix(live.Session.Name(), recordingSession+"-") {
			_, _ = live.Session.End(context.WithoutCancel(r.Context()))
		}
	}
}

func serveKeyframe(w http.ResponseWriter, r *http.Request, who Caller) {
	entry, _ := strconv.Atoi(r.PathValue("entry"))
	picture, err := recording.For(who.Client.Access).Keyframe(r.PathValue("id"), entry)
	if err != nil {
		respond.Fault(w, err)
		return
	}
	respond.JSON(w, http.StatusOK, registry.Fields{"base64": picture, "format": "jpeg"})
}

// runRows answers with a line of JSON for each row as it finishes. A caller who leaves stops the run.
func (s *Server) runRows(w http.ResponseWriter, r *http.Request, who Caller) {
	var asked struct {
		// CSV is the file's bytes, as its encoding is ours to find.
		CSV         []byte         `json:"csv"`
		Params      plan.Variables `json:"params"`
		Concurrency int            `json:"concurrency"`
	}
	if err := decode(r, &asked); err != nil {
		respond.Fault(w, err)
		return
	}
	ctx, tools := r.Context(), s.Product.Registry.For(who.Client.Access)
	name, end := scratchSession(ctx, who, "routine")
	defer end()
	session, err := who.Client.Session(ctx, name)
	table, unreadable := files.Text(bytes.NewReader(asked.CSV))
	spec, unfit := routine.Shelf{Home: tools.Settings.Home}.Rows(r.PathValue("name"), table, asked.Params, asked.Concurrency, tools)
	var run workflows.Run
	if err = cmp.Or(err, tools.Access.Allow("routine_run"), tools.Access.Need(policy.Browse, "routine_run"), unreadable, unfit); err == nil {
		run, err = workflows.Start(ctx, tools, session, spec)
	}
	if err != nil {
		respond.Fault(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("X-Total-Count", strconv.Itoa(len(spec.Jobs)))
	_ = http.NewResponseController(w).Flush()
	_, _ = run.Each(ctx, func(result *workflows.Result) error {
		_, err := w.Write(append(result.Line(), '\n'))
		return cmp.Or(err, http.NewResponseController(w).Flush())
	})
}
