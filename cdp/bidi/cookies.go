package bidi

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"time"
)

// cookie is one in Chrome's form.
type cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	Session  bool    `json:"session"`
	SameSite string  `json:"sameSite,omitempty"`
	URL      string  `json:"url,omitempty"`
}

var sameSites = map[string]string{"strict": "Strict", "lax": "Lax", "none": "None"}

func partition(jar string) object { return object{"type": "storageKey", "userContext": jar} }

func getCookies(c *call, p inJar) (any, error) {
	var held struct {
		Cookies []struct {
			Name, Domain, Path, SameSite string
			Value                        bytesValue
			HTTPOnly, Secure             bool
			Expiry                       float64
		}
	}
	err := c.do("storage.getCookies", object{"partition": partition(p.jar())}, &held)
	cookies := []cookie{}
	for _, k := range held.Cookies {
		cookies = append(cookies, cookie{k.Name, k.Value.Value, k.Domain, k.Path, cmp.Or(k.Expiry, -1), k.HTTPOnly, k.Secure, k.Expiry == 0, sameSites[k.SameSite], ""})
	}
	return object{"cookies": cookies}, err
}

func (c *call) putCookie(jar string, k cookie) error {
	if u, err := url.Parse(k.URL); k.Domain == "" && err == nil {
		k.Domain = u.Hostname()
	}
	if k.Expires > 0 && k.Expires < float64(time.Now().Unix()) {
		return c.do("storage.deleteCookies", object{"filter": object{"name": k.Name, "domain": k.Domain, "path": k.Path}, "partition": partition(jar)}, nil)
	}
	given := object{"name": k.Name, "value": bytesValue{"string", k.Value}, "domain": k.Domain, "path": k.Path, "httpOnly": k.HTTPOnly, "secure": k.Secure}
	if k.Expires > 0 {
		given["expiry"] = int64(k.Expires)
	}
	if k.SameSite != "" {
		given["sameSite"] = strings.ToLower(k.SameSite)
	}
	return c.do("storage.setCookie", object{"cookie": given, "partition": partition(jar)}, nil)
}

func setCookies(c *call, p struct {
	inJar
	Cookies []cookie
}) (_ any, err error) {
	for _, k := range p.Cookies {
		err = errors.Join(err, c.putCookie(p.jar(), k))
	}
	return nil, err
}

func setCookie(c *call, k cookie) (any, error) { return nil, c.putCookie(c.frame.jar, k) }

func deleteCookie(c *call, k cookie) (any, error) {
	k.Expires = 1
	return setCookie(c, k)
}
