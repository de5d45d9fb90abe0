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

	"github.com/chromedp/cdproto/webauthn"

	"github.com/openchrome/openchrome/cdp"
)

// Ring is the passkeys of one session. The zero value is ready.
type Ring struct {
	mu   sync.Mutex
	keys map[string]*webauthn.Credential
	tabs map[*cdp.Session]webauthn.AuthenticatorID
}

// Equip gives a tab an authenticator with the ring's passkeys. It does not wait.
func (r *Ring) Equip(s *cdp.Session) cdp.Awaited {
	cdp.On(s, webauthn.CredentialAdded, func(e *webauthn.EventCredentialAdded) { r.changed(s, string(e.Credential.CredentialID), e.Credential) })
	// Each use raises a counter, which a site expects never to fall.
	cdp.On(s, webauthn.CredentialAsserted, func(e *webauthn.EventCredentialAsserted) {
		r.changed(s, string(e.Credential.CredentialID), e.Credential)
	})
	cdp.On(s, webauthn.CredentialDeleted, func(e *webauthn.EventCredentialDeleted) { r.changed(s, string(e.CredentialID), nil) })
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
		r.tabs, r.keys = map[*cdp.Session]webauthn.AuthenticatorID{}, map[string]*webauthn.Credential{}
	}
	r.tabs[s] = id
	for _, key := range r.keys {
		cdp.Post(s, webauthn.AddCredential, webauthn.AddCredentialParams{AuthenticatorID: id, Credential: key})
	}
	context.AfterFunc(s.Life(), func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.tabs, s)
	})
}

// changed takes nil for a passkey that has been deleted.
func (r *Ring) changed(in *cdp.Session, keyID string, key *webauthn.Credential) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if delete(r.keys, keyID); key != nil {
		r.keys[keyID] = key
	}
	for s, id := range r.tabs {
		if s == in {
			continue
		}
		cdp.Post(s, webauthn.RemoveCredential, webauthn.RemoveCredentialParams{AuthenticatorID: id, CredentialID: []byte(keyID)})
		if key != nil {
			cdp.Post(s, webauthn.AddCredential, webauthn.AddCredentialParams{AuthenticatorID: id, Credential: key})
		}
	}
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
		listed = append(listed, Passkey{key.RpID, key.UserName, int64(key.SignCount)})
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
