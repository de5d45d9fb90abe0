package daemon

import (
	"net/http"

	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/dashboard"
	"github.com/openchrome/openchrome/internal/policy"
)

func (s *Server) mountRoutes() {
	serveMCP := func(w http.ResponseWriter, r *http.Request, who Caller) { s.mcp.Serve(w, r, who.Client) }
	for _, pattern := range []string{"/mcp", "/mcp/{$}", "GET /mcp/sse"} {
		s.Handle(pattern, policy.Read, serveMCP)
	}

	s.HandleOpen("GET /health", s.serveHealth)
	if config.IsLoopback(s.settings.HTTPHost) {
		s.HandleOpen("GET /metrics", s.serveMetrics)
	} else {
		s.Handle("GET /metrics", policy.Admin, func(w http.ResponseWriter, r *http.Request, _ Caller) { s.serveMetrics(w, r) })
	}
	if s.settings.JWT.JWKSURL != "" {
		s.HandleOpen("GET "+metadataPath, s.serveMetadata)
		s.HandleOpen("GET "+metadataPath+"/mcp", s.serveMetadata)
	}

	s.Handle("GET /api/sessions", policy.Read, s.serveSessions)
	s.Handle("GET /api/screenshot", policy.Read, s.serveScreenshot)
	s.Handle("GET /api/tool-calls", policy.Admin, s.serveCalls)
	s.Handle("GET /api/metrics", policy.Admin, s.serveOwnMetrics)
	s.Handle("GET /api/overview", policy.Read, s.serveOverview)
	s.Handle("POST /api/questions/{question}", policy.Admin, s.answerQuestion)
	s.Handle("DELETE /api/sessions/{session}", policy.Admin, s.stopSession)
	s.Handle("POST /api/sessions/{session}/runs/{run}/stop", policy.Admin, s.stopRun)

	s.mountRoutines()
	s.mountAgent()

	if s.settings.Desktop {
		s.Handle("GET /api/clients", policy.Admin, s.serveClients)
		s.Handle("PUT /api/clients/{client}", policy.Admin, s.runSetup)
		s.Handle("DELETE /api/clients/{client}", policy.Admin, s.runSetup)
	}

	// These files are the same for everyone. The page signs in, and gets all that it shows from /api.
	s.HandleOpen("GET /dashboard/{file...}", dashboard.Serve)
	s.HandleOpen("GET /{$}", dashboard.Redirect)

	s.Handle("GET /api/files", policy.Read, listFiles)
	s.Handle("GET /api/files/{path...}", policy.Read, fetchFile)
	s.Handle("PUT /api/files/{path...}", policy.Write, putFile)
	s.Handle("DELETE /api/files/{path...}", policy.Write, deleteFile)
}
