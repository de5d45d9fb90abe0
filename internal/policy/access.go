package policy

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
)

// Access belongs to one client, and never changes.
type Access struct {
	// Tenant owns the client's memory, plans, runs, files and call log.
	Tenant string
	// Credential tells the client from others of its tenant. It is no secret.
	Credential string

	Scope Scope
	// ReadOnly keeps the client to Browse, whatever its scope.
	ReadOnly  bool
	DenyTools []string

	// Home is the tenant's data folder.
	Home  string
	Roots files.Roots
	// Files is the folder that a remote client lists and fetches from. It is "" for a local one.
	Files string
	// OwnJar gives each session its own cookies and storage, in place of the profile's.
	OwnJar bool
	// UsesLogins lets the client use the operator's secrets and start from --storage-state.
	UsesLogins bool
	// Owner is set for a client of the person who runs the server, who alone may answer for their browser.
	Owner bool
	// HeadlessOnly keeps the client from opening a window.
	HeadlessOnly bool
}

// Remote is true of a client that may be on another machine.
func (a *Access) Remote() bool { return a.Files != "" }

// SessionID tells the client's session of that name from every other client's.
func (a *Access) SessionID(name string) string {
	sum := sha256.Sum256([]byte(a.Credential + "\x00" + name))
	return fmt.Sprintf("s-%x", sum[:8])
}

// Need refuses what, such as "saving a plan", unless the client has that scope.
func (a *Access) Need(scope Scope, what string) error {
	switch {
	case a.Scope < scope:
		return fault.New(fault.NeedsPermission, "Forbidden: %s needs the %s scope, and this credential has %s", what, scope, a.Scope).
			Then("do without it, or ask the user for a credential with that scope")
	case a.ReadOnly && scope > Browse:
		return fault.New(fault.NeedsPermission, "Forbidden: %s is not allowed, as the server was started with --read-only", what).
			Then("do without it: pages can still be opened and read")
	}
	return nil
}

// Allow refuses a tool that the operator has denied.
func (a *Access) Allow(tool string) error {
	if slices.Contains(a.DenyTools, tool) {
		return fault.New(fault.NeedsPermission, "Forbidden: the server was started with --deny-tools %s", tool).Then("do without it, or tell the user")
	}
	return nil
}
