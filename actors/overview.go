package actors

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/policy"
)

type (
	listSessions struct{ Request[[]*SessionRecord] }
	peekLaunch   struct{ Request[*launch] }
)

// Sessions lists those of every client, oldest first. It is for the operator's views, not for tools.
func (e *Env) Sessions(ctx context.Context) (sessions []*Session, err error) {
	records, err := Ask(ctx, e.root, &listSessions{})
	for _, record := range records {
		sessions = append(sessions, &Session{e, record})
	}
	slices.SortFunc(sessions, func(a, b *Session) int { return a.Created().Compare(b.Created()) })
	return sessions, err
}

// End ends the client's session of that name, if there is one.
func (c *Client) End(ctx context.Context, name string) error {
	sessions, err := c.env.Sessions(ctx)
	if i := slices.IndexFunc(sessions, func(s *Session) bool { return s.record.key == sessionKey{c, name} }); i >= 0 {
		_, err = sessions[i].End(ctx)
	}
	return err
}

// Settings are those of the session's client.
func (s *Session) Settings() *config.Settings { return s.record.settings() }

// Access is what the session's client may do.
func (s *Session) Access() *policy.Access { return s.record.key.client.Access }

// ID tells the session from those of other clients, which may have the same name.
func (s *Session) ID() string { return s.Access().SessionID(s.Name()) }

// AfterEnd has f run once the session has ended.
func (s *Session) AfterEnd(f func()) { context.AfterFunc(s.record.life, f) }

// Created is when the session began.
func (s *Session) Created() time.Time { return s.record.created }

// LastUsed is when its last call or job ended, or now if one is running.
func (s *Session) LastUsed() time.Time { return time.Now().Add(-s.record.activity.idle()) }

// pictureGrace is the longest that a picture holds up a call, as one of a hung page would never end.
const pictureGrace = 250 * time.Millisecond

var errGaveWay = fault.New(fault.Timeout, "the picture gave way to a call")

// Picture is a JPEG of the tab for an onlooker: it wakes nothing, keeps nothing
// awake, and takes no news from the tab's next reply.
func (t *Tab) Picture(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	giveWay := sync.OnceFunc(func() { time.AfterFunc(pictureGrace, func() { cancel(errGaveWay) }) })
	var picture []byte
	_, err := t.Do(ctx, Op{upkeep: true, giveWay: giveWay, Run: func(ctx context.Context, p *page.Page) (err error) {
		picture, err = pictureOf(ctx, p)
		return err
	}})
	if err == nil && picture == nil {
		err = fault.New(fault.NotActionable, "tab %s is asleep, or shows a dialog", t.ID())
	}
	return picture, err
}

// pictureOf is nil for a page that a dialog blocks.
func pictureOf(ctx context.Context, p *page.Page) ([]byte, error) {
	if p.OpenDialog() != nil {
		return nil, nil
	}
	shot, err := p.Screenshot(ctx, page.ScreenshotOptions{Format: page.JPEG, Quality: 60, ForOnlooker: true})
	if err != nil {
		return nil, err
	}
	return shot.Images[0], nil
}

// BrowserState is what has become of the newest launch.
type BrowserState string

// The states. A stopped browser is launched by the next call that needs it.
const (
	BrowserStarting BrowserState = "starting"
	BrowserRunning  BrowserState = "running"
	BrowserStopped  BrowserState = "stopped"
	BrowserFailed   BrowserState = "failed"
)

// BrowserState never waits on the browser, and launches none.
func (e *Env) BrowserState(ctx context.Context) (BrowserState, error) {
	l, err := Ask(ctx, e.chromeOf(nil), &peekLaunch{})
	if err != nil || l == nil || l.life.Err() != nil {
		return BrowserStopped, err
	}
	select {
	case <-l.ready:
	default:
		return BrowserStarting, nil
	}
	switch {
	case l.err != nil:
		return BrowserFailed, nil
	case l.running() == nil:
		return BrowserStopped, nil
	}
	return BrowserRunning, nil
}
