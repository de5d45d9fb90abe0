// Package passkey answers passkey prompts with a virtual authenticator, for testing sign-ins.
//
// Chrome gives each tab an authenticator of its own. A Ring keeps those of one session alike, so that a passkey
// made in one tab signs in from another, and outlives a crash. Nothing is written to disk.
package passkey

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/webauthn"

	"github.com/openchrome/openchrome/cdp"
)

// credential has the fields that every Chrome takes back. The generated type has later ones, and always sends them.
type credential struct {
	ID         []byte `json:"credentialId"`
	Resident   bool   `json:"isResidentCredential"`
	Site       string `json:"rpId"`
	PrivateKey []byte `json:"privateKey"`
	UserHandle []byte `json:"userHandle,omitempty"`
	User       string `json:"userName,omitempty"`
	SignCount  int64  `json:"signCount"`
}

type held struct {
	AuthenticatorID webauthn.AuthenticatorID `json:"authenticatorId"`
	Credential      *credential              `json:"credential"`
}

var addCredential = proto.Command[held, cdp.Empty]{Method: webauthn.AddCredential.Method}

// Ring is the passkeys of one session. The zero value is ready.
type Ring struct {
	mu   sync.Mutex
	keys map[string]*credential
	tabs map[*cdp.Session]webauthn.AuthenticatorID
	// spreading has the changes on their way to each tab.
	spreading map[*cdp.Session][]cdp.Awaited
}

// Equip gives a tab an authenticator with the ring's passkeys. It does not wait.
func (r *Ring) Equip(s *cdp.Session) cdp.Awaited {
	// Each use raises a counter, which a site expects never to fall.
	for _, method := range []string{webauthn.CredentialAdded.Method, webauthn.CredentialAsserted.Method} {
		cdp.On(s, proto.Event[held]{Method: method}, func(e *held) { r.changed(s, e.Credential) })
	}
	cdp.Post(s, webauthn.Enable, webauthn.EnableParams{})
	added := cdp.Send(s, webauthn.AddVirtualAuthenticator, webauthn.AddVirtualAuthenticatorParams{Options: &webauthn.VirtualAuthenticatorOptions{
		Protocol: "ctap2", Transport: "internal", HasResidentKey: true, HasUserVerification: true, IsUserVerified: true, AutomaticPresenceSimulation: true,
	}})
	return cdp.Later(func() error {
		made, err := added.Wait(s.Life())
		if err == nil {
			r.join(s, made.AuthenticatorID)
		}
		return err
	})
}

func (r *Ring) join(s *cdp.Session, id webauthn.AuthenticatorID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tabs == nil {
		r.tabs, r.keys = map[*cdp.Session]webauthn.AuthenticatorID{}, map[string]*credential{}
		r.spreading = map[*cdp.Session][]cdp.Awaited{}
	}
	r.tabs[s] = id
	for _, key := range r.keys {
		cdp.Post(s, addCredential, held{id, key})
	}
	context.AfterFunc(s.Life(), func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.tabs, s)
		delete(r.spreading, s)
	})
}

func (r *Ring) changed(in *cdp.Session, key *credential) {
	r.mu.Lock()
	defer r.mu.Unlock()
	keyID := string(key.ID)
	r.keys[keyID] = key
	for s, id := range r.tabs {
		if s == in {
			continue
		}
		removed := cdp.Send(s, webauthn.RemoveCredential, webauthn.RemoveCredentialParams{AuthenticatorID: id, CredentialID: []byte(keyID)})
		r.spreading[s] = append(r.spreading[s], cdp.Later(func() error {
			_ = removed.Err(s.Life()) // Chrome finishes that after commands that follow it
			r.mu.Lock()
			defer r.mu.Unlock()
			if latest := r.keys[keyID]; latest != nil {
				cdp.Post(s, addCredential, held{id, latest})
			}
			return nil
		}))
	}
}

// CatchUp returns once a tab has been sent what has changed in the others.
func (r *Ring) CatchUp(ctx context.Context, s *cdp.Session) error {
	r.mu.Lock()
	spreading := r.spreading[s]
	delete(r.spreading, s)
	r.mu.Unlock()
	return cdp.All(ctx, spreading...)
}

// Passkey is one as a reply shows it, without its private key.
type Passkey struct {
	Site      string `json:"site"`
	User      string `json:"user,omitempty"`
	SignCount int64  `json:"signCount"`
}

// List is by site and user.
func (r *Ring) List() []Passkey {
	r.mu.Lock()
	defer r.mu.Unlock()
	listed := []Passkey{}
	for key := range maps.Values(r.keys) {
		listed = append(listed, Passkey{key.Site, key.User, key.SignCount})
	}
	slices.SortFunc(listed, func(a, b Passkey) int { return cmp.Or(cmp.Compare(a.Site, b.Site), cmp.Compare(a.User, b.User)) })
	return listed
}

// Clear returns how many there were. A tab's later commands come after it.
func (r *Ring) Clear() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	for s, id := range r.tabs {
		cdp.Post(s, webauthn.ClearCredentials, webauthn.ClearCredentialsParams{AuthenticatorID: id})
	}
	defer clear(r.keys)
	return len(r.keys)
}
