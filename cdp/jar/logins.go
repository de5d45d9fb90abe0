package jar

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/openchrome/openchrome/cdp"
)

// Login is a site that has cookies.
type Login struct {
	Site string `json:"site"`
	// SignedIn is set if one of them is of a kind that sites give at a sign-in. Otherwise there is no telling.
	SignedIn bool `json:"signedIn"`
}

// Logins lists the sites in the jar, those that are signed in first.
func (j *Jar) Logins(ctx context.Context, browser *cdp.Browser, limit time.Duration) ([]Login, error) {
	b, err := j.bind(ctx, browser, limit)
	if err != nil {
		return nil, err
	}
	held, err := b.cookies(ctx)
	return loginsOf(decodeCookies(held)), err
}

func loginsOf(cookies []Cookie) (logins []Login) {
	// A plain session cookie proves nothing, as most sites give every visitor one.
	proof := regexp.MustCompile(`(?i)auth|log(ged)?[-_]?in|remember|jwt|(access|refresh|id)[-_]?token|user[-_]?session|^(__Secure-\dP)?SID$|^(li_at|xs|token_v2|reddit_session|at-main)$`)
	unrelated := regexp.MustCompile(`(?i)csrf|xsrf|state|nonce|anon|guest|unauth|author(s|_|$)|redirect|callback`)
	signedIn := map[string]bool{}
	for _, c := range cookies {
		site := strings.TrimPrefix(strings.TrimPrefix(c.Domain, "."), "www.")
		negative := slices.Contains([]string{"", "no", "false", "0", "deleted"}, strings.ToLower(c.Value))
		signedIn[site] = signedIn[site] || proof.MatchString(c.Name) && !unrelated.MatchString(c.Name) && !negative
	}
	for _, wanted := range []bool{true, false} {
		for _, site := range slices.Sorted(maps.Keys(signedIn)) {
			if signedIn[site] == wanted {
				logins = append(logins, Login{site, wanted})
			}
		}
	}
	return logins
}
