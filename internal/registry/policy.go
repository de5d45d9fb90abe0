package registry

import (
	"cmp"
	"reflect"

	"github.com/openchrome/openchrome/internal/policy"
)

// ScriptTool runs the caller's JavaScript. Denying it denies every other call that does.
const ScriptTool = "javascript_tool"

// For is the registry as one client has it: with its tenant's store and data folder, and its roots.
func (r *Registry) For(access *policy.Access) *Registry {
	if r.Access == access || r.pinned {
		return r
	}
	view, settings := *r, *r.Settings
	settings.Home = access.Home
	view.Access, view.Settings, view.Roots, view.Store = access, &settings, access.Roots, r.Store.For(access.Tenant)
	if !access.UsesLogins {
		view.Secrets = nil
	}
	return &view
}

// Pinned is the registry of one shell command. Its steps keep that access, where they would go back to their session's.
func (r *Registry) Pinned(access *policy.Access) *Registry {
	view := *r
	view.Access, view.Roots, view.pinned = access, access.Roots, true
	return &view
}

// scope is what a call needs. A tool that says nothing about itself needs Write.
func (s Spec) scope() policy.Scope {
	switch {
	case s.ReadOnly:
		return policy.Read
	case s.Leaves || s.Browses:
		return policy.Browse
	}
	return policy.Write
}

// permitted is the policy stage. Files are guarded where they are written, by the client's roots.
func (c *Call) permitted() error {
	if c.Spec.Scripts {
		return cmp.Or(c.Access.Allow(c.Spec.Name), c.MayScript())
	}
	return cmp.Or(c.Access.Allow(c.Spec.Name), c.Access.Need(c.Spec.scope(), c.Spec.Name))
}

// MayScript refuses a client that may not run its own JavaScript.
func (r *Registry) MayScript() error {
	return cmp.Or(r.Access.Allow(ScriptTool), r.Access.Need(policy.Write, "running script"))
}

// Refuses says why no call of a tool would be let through, whatever its arguments, or is nil.
func (r *Registry) Refuses(tool *Tool) error {
	if r.Access == nil {
		return nil
	}
	if tool.args.Implements(reflect.TypeFor[Varying]()) {
		return r.Access.Allow(tool.Name)
	}
	return (&Call{Registry: r, Spec: tool.Spec}).permitted()
}

// Offers reports whether a tool is of any use to the client.
func (r *Registry) Offers(tool *Tool) bool {
	return r.Refuses(tool) == nil && (!tool.RemoteOnly || r.Access.Remote()) && (tool.ListedIf == nil || tool.ListedIf(r.Settings))
}
