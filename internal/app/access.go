package app

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp/bridge"
	"github.com/openchrome/openchrome/internal/auth"
	"github.com/openchrome/openchrome/internal/calls"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/llm"
	"github.com/openchrome/openchrome/internal/policy"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/store"
	"github.com/openchrome/openchrome/internal/vault"
)

// Connect admits a client that runs as the settings' process does, in its working folder.
func (a *App) Connect() *actors.Client { return a.connect(a.Registry.Access) }

// LocalAccess is that of a client on this machine.
func LocalAccess(s *config.Settings) (*policy.Access, error) {
	work, err := s.Process.Getwd()
	uploads := cmp.Or(s.UploadTempDir, filepath.Join(cmp.Or(s.Process.Getenv("TMPDIR"), os.TempDir()), "openchrome-uploads"))
	return limited(s, policy.Access{
		Tenant: store.DefaultTenant, Credential: "local", Scope: policy.Admin, UsesLogins: true, Owner: true,
		Home: s.Home, Roots: files.NewRoots(work, append([]string{uploads}, s.Roots...)...),
	}), err
}

// ConnectRemote admits the holder of a credential. It has no connection to end, so its sessions end when they have been idle.
func (a *App) ConnectRemote(who auth.Identity) *actors.Client {
	s, folder := a.Settings, tenantFolder(a.Settings.Home, who.Tenant)
	access := policy.Access{
		Tenant: who.Tenant, Credential: who.Credential, Scope: who.Scope, HeadlessOnly: who.HeadlessOnly, Owner: who.Operator,
		Home: folder, Files: filepath.Join(folder, "files"), OwnJar: !s.ShareProfile && !s.Desktop, UsesLogins: s.ShareProfile,
	}
	var allowed []string
	if who.Tenant == store.DefaultTenant {
		access.Home, access.UsesLogins = s.Home, true
		for _, root := range s.Roots {
			allowed = append(allowed, files.Absolute(root))
		}
	}
	access.Roots = files.NewRoots(access.Files, allowed...)
	a.tenants.Store(who.Tenant, true)
	client := a.connect(limited(s, access))
	client.Leave()
	return client
}

// ConnectIn admits the built-in agent, with the access of whoever set it going. Its files are those of one folder, and of --allow-path.
func (a *App) ConnectIn(folder string, access policy.Access) *actors.Client {
	allowed := make([]string, len(a.Settings.Roots))
	for i, root := range a.Settings.Roots {
		allowed[i] = a.Settings.Process.Abs(root)
	}
	access.Credential, access.Files, access.Roots = "agent-"+rand.Text()[:8], "", files.NewRoots(folder, allowed...)
	return a.connect(limited(a.Settings, access))
}

// tenantFolder keeps apart names that differ only in case, as some file systems do not.
func tenantFolder(home, tenant string) string {
	if tenant != strings.ToLower(tenant) {
		sum := sha256.Sum256([]byte(tenant))
		tenant = fmt.Sprintf("%s.%x", tenant, sum[:8])
	}
	return files.Absolute(filepath.Join(home, "tenants", tenant))
}

// limited adds the operator's policy to what a client would otherwise have.
func limited(s *config.Settings, access policy.Access) *policy.Access {
	access.ReadOnly, access.DenyTools = s.ReadOnly, s.DenyTools
	for _, private := range []string{vault.File(s), auth.KeyFile(s), auditFile(s), s.TLSKey, bridge.PairsFile(s.Home), llm.Aliases{Home: s.Home}.File()} {
		if private != "" {
			access.Roots = access.Roots.Without(files.Absolute(private))
		}
	}
	access.Roots = access.Roots.Unwritable(access.Need(policy.Write, "writing a file"))
	return &access
}

// auditFile is "" if there is no audit log.
func auditFile(s *config.Settings) string {
	if s.AuditLogFile != "" {
		return files.Absolute(s.AuditLogFile)
	} else if s.AuditLog {
		return filepath.Join(s.Home, "audit.log")
	}
	return ""
}

// enforcePolicy starts the audit log, and refuses a misspelt denial, which would leave its tool open.
func enforcePolicy(tools *registry.Registry) error {
	for _, name := range tools.Settings.DenyTools {
		if _, err := tools.Find(name); err != nil {
			return fmt.Errorf("--deny-tools: there is no tool %q", name)
		}
	}
	path := auditFile(tools.Settings)
	if path == "" {
		return nil
	}
	audit, err := calls.Audit(path, calls.MaskFor(tools), tools.Log)
	tools.Recorders = append(tools.Recorders, audit)
	return err
}
