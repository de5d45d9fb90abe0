package page

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/web"
)

// CookieScope picks cookies of the tab's jar. An empty Domain is the page's host, and an empty Name or Path is any.
type CookieScope struct{ Domain, Name, Path string }

func (p *Page) cookieOrigin(domain string) (*url.URL, error) {
	if domain == "" {
		if origin := web.Origin(p.Memory.Place().URL); origin != "" {
			return url.Parse(origin)
		}
		return nil, fault.New(fault.InvalidInput, "the tab is not on a site").Then("navigate to one, or give domain")
	}
	origin := web.Origin("http://" + strings.TrimPrefix(domain, "."))
	if origin == "" || strings.ContainsAny(domain, "/?#@") {
		return nil, fault.New(fault.InvalidInput, "domain %q is not a host name", shorten(domain, 100))
	}
	return url.Parse(origin)
}

// Cookies returns those that the scope's host is sent, on any path.
func (p *Page) Cookies(ctx context.Context, scope CookieScope) ([]*network.Cookie, error) {
	origin, err := p.cookieOrigin(scope.Domain)
	if err != nil {
		return nil, err
	}
	host := origin.Hostname()
	secure, err := p.cookieGrant(origin)
	if err != nil {
		return nil, err
	}
	all, err := cdp.Call(ctx, p.target.Browser.Root(), storage.GetCookies, storage.GetCookiesParams{BrowserContextID: p.target.Context})
	cookies := slices.DeleteFunc(all.Cookies, func(c *network.Cookie) bool {
		sent := strings.Trim(c.Domain, "[]") == host || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+host, c.Domain)
		return !sent || c.Secure && !secure || scope.Name != "" && c.Name != scope.Name || scope.Path != "" && c.Path != scope.Path
	})
	slices.SortFunc(cookies, func(a, b *network.Cookie) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), len(b.Path)-len(a.Path), len(b.Domain)-len(a.Domain))
	})
	return cookies, err
}

// SetCookie returns the cookie as the browser kept it. Only a Domain with a leading dot takes in its subdomains.
func (p *Page) SetCookie(ctx context.Context, c network.SetCookieParams) (*network.Cookie, error) {
	origin, err := p.cookieOrigin(c.Domain)
	if err != nil {
		return nil, err
	}
	if _, err := p.cookieGrant(origin); err != nil {
		return nil, err
	}
	if c.Expires != 0 && float64(c.Expires) <= float64(time.Now().Unix()) {
		return nil, fault.New(fault.InvalidInput, "expires is in the past: it counts seconds since 1970").Then("to remove the cookie, use action delete")
	}
	c.URL, c.Path = origin.String(), cmp.Or(c.Path, "/")
	err = cdp.Do(ctx, p.target.Session, network.SetCookie, c)
	if _, refused := errors.AsType[*cdproto.Error](err); err != nil && !refused {
		return nil, err
	}
	kept, lookErr := p.Cookies(ctx, CookieScope{origin.Host, c.Name, c.Path})
	if lookErr != nil {
		return nil, lookErr
	}
	if i := slices.IndexFunc(kept, func(k *network.Cookie) bool { return k.Value == c.Value }); i >= 0 && err == nil {
		return kept[i], nil
	}
	return nil, fault.New(fault.ValueRejected, "the browser did not keep the cookie %s", shorten(c.Name, 100)).
		Then("name and value may hold 4096 bytes and no ; or control character; sameSite None, __Secure- and __Host- need secure")
}

// DeleteCookies returns how many it removed.
func (p *Page) DeleteCookies(ctx context.Context, scope CookieScope) (int, error) {
	cookies, err := p.Cookies(ctx, scope)
	if err != nil {
		return 0, err
	}
	sent := make([]cdp.Awaited, len(cookies))
	for i, c := range cookies {
		sent[i] = cdp.Send(p.target.Session, network.DeleteCookies, network.DeleteCookiesParams{Name: c.Name, Domain: c.Domain, Path: c.Path, PartitionKey: c.PartitionKey})
	}
	return len(cookies), cdp.All(ctx, sent...)
}
