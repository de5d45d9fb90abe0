package jar

import (
	"context"
	"encoding/json/jsontext"
	"fmt"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/storage"

	"github.com/openchrome/openchrome/cdp"
)

type cookieList struct {
	Cookies jsontext.Value         `json:"cookies"`
	Context proto.BrowserContextID `json:"browserContextId,omitempty"`
}

// The list travels undecoded: it is copied twice a second and seldom read.
var (
	getCookies = proto.Command[storage.GetCookiesParams, cookieList]{Method: storage.GetCookies.Method}
	setCookies = proto.Command[cookieList, cdp.Empty]{Method: storage.SetCookies.Method}
)

// CopySoon asks for a copy off the caller's path.
func (j *Jar) CopySoon() {
	select {
	case j.copySoon <- struct{}{}:
	default:
	}
}

// Copy brings the copy up to date, if a browser has the jar.
func (j *Jar) Copy(ctx context.Context) {
	if b := j.bound(); b != nil {
		// A hung page must not use up the time that the browser has to quit.
		limited, cancel := context.WithTimeout(ctx, copyInterval)
		defer cancel()
		j.readPages(limited)()
		j.copyFrom(ctx, b)
	}
}

func (b *binding) cookies(ctx context.Context) (jsontext.Value, error) {
	list, err := cdp.Call(ctx, b.browser.Root(), getCookies, storage.GetCookiesParams{BrowserContextID: b.context})
	return list.Cookies, err
}

func (j *Jar) copyFrom(ctx context.Context, b *binding) {
	if !j.copies(b) {
		return
	}
	// An older list must not follow a newer one, which would pass back a change that never was.
	if j.mirror != nil {
		j.mirror.mu.Lock()
		defer j.mirror.mu.Unlock()
	}
	cookies, err := b.cookies(ctx)
	if err != nil || b.life.Err() != nil {
		return
	}
	j.mu.Lock()
	first := !b.copied
	j.cookies, j.complete, b.copied = cookies, true, true
	j.mu.Unlock()
	if j.mirror != nil {
		j.mirror.passBack(ctx, j, first)
	}
}

func (j *Jar) rawCookies() jsontext.Value {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.cookies
}

// SavedByBrowser drops what a profile that closed in good order now holds, and
// that others may change before we are back. Chrome does not keep session cookies.
func (j *Jar) SavedByBrowser() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.kept {
		return
	}
	j.cookies, j.complete = encodeCookies(slices.DeleteFunc(decodeCookies(j.cookies), Cookie.lasting)), false
	j.local.reset()
}

func (j *Jar) putBackCookies(ctx context.Context, b *binding) error {
	j.mu.Lock()
	cookies, complete := slices.DeleteFunc(decodeCookies(j.cookies), Cookie.expired), j.complete
	j.mu.Unlock()
	if complete && !j.isolated {
		// A killed browser's profile may still hold cookies that were deleted, as by signing out.
		onDisk, err := b.cookies(ctx)
		if err != nil {
			return err
		}
		wanted := byIdentity(cookies)
		for _, c := range decodeCookies(onDisk) {
			if _, still := wanted[c.identity()]; !still {
				c.Expires = 1
				cookies = append(cookies, c)
			}
		}
	}
	return b.setCookies(ctx, cookies)
}

func (b *binding) setCookies(ctx context.Context, cookies []Cookie) error {
	send := func(cookies ...Cookie) cdp.Awaited {
		return cdp.Send(b.browser.Root(), setCookies, cookieList{Cookies: encodeCookies(cookies), Context: b.context})
	}
	if len(cookies) == 0 || send(cookies...).Err(ctx) == nil {
		return nil
	}
	// Chrome refuses the whole list for one bad cookie.
	sent := make([]cdp.Awaited, len(cookies))
	for i, c := range cookies {
		sent[i] = send(c)
	}
	var refused []string
	for i, command := range sent {
		if command.Err(ctx) != nil {
			refused = append(refused, cookies[i].Name+" of "+cookies[i].Domain)
		}
	}
	if len(refused) > 0 {
		return fmt.Errorf("the browser refused %d cookies, such as %s", len(refused), refused[0])
	}
	return nil
}
