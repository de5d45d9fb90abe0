// Package dashboard is the page that shows what a daemon is doing. It holds only files: the page asks /api/overview
// for its data, with the viewer's own credential.
//
// The files in web are served as they are. main.js lists the panels of the overview, and the pages beside it.
package dashboard

import (
	"cmp"
	"embed"
	"io/fs"
	"net/http"
	"path"

	"github.com/openchrome/openchrome/internal/respond"
)

//go:embed web
var web embed.FS

// The system's own table is not used, as Windows often has .js down as plain text.
var types = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml",
}

// With trusted types required and none allowed, no string can become markup or script.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Serve answers with the file that the route's wildcard "file" names.
func Serve(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(r.PathValue("file"), "index.html")
	content, err := fs.ReadFile(web, "web/"+name)
	if err != nil || types[path.Ext(name)] == "" {
		respond.Error(w, http.StatusNotFound, "the dashboard has no such file")
		return
	}
	w.Header().Set("Content-Type", types[path.Ext(name)])
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
	w.Header().Set("Referrer-Policy", "no-referrer")
	_, _ = w.Write(content)
}

// Redirect leads from the server's root to the dashboard. It is relative, as a proxy may have put both under a path.
func Redirect(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Location", "dashboard/")
	w.WriteHeader(http.StatusFound)
}
