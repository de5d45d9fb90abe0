package consent

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/openchrome/openchrome/test/seeded"
)

func TestAGrantCoversOneOriginHoweverItIsWritten(t *testing.T) {
	type site struct {
		scheme, host string
		port         int
	}
	sites := rapid.Custom(func(t *rapid.T) site {
		return site{
			rapid.SampledFrom([]string{"http", "https"}).Draw(t, "scheme"),
			rapid.SampledFrom([]string{"a.example", "www.a.example", "a.example.org", "aa.example", "[::1]"}).Draw(t, "host"),
			rapid.SampledFrom([]int{80, 443, 8080}).Draw(t, "port"),
		}
	})
	written := func(t *rapid.T, s site) string {
		text := s.scheme + "://" + s.host
		if usual := map[string]int{"http": 80, "https": 443}[s.scheme]; s.port != usual || rapid.Bool().Draw(t, "with its port") {
			text += fmt.Sprint(":", s.port)
		}
		if rapid.Bool().Draw(t, "in capitals") {
			return strings.ToUpper(text)
		}
		return text
	}
	rapid.Check(t, func(t *rapid.T) {
		granted, opened := sites.Draw(t, "granted"), sites.Draw(t, "opened")
		origin, err := ParseOrigin(" " + written(t, granted) + rapid.SampledFrom([]string{"", "/"}).Draw(t, "end"))
		if err != nil {
			t.Fatal(err)
		}
		address := written(t, opened) + "/path?next=" + origin + "#" + origin
		if allowed := NewGrants([]string{origin}).Allows(address); allowed != (granted == opened) {
			t.Fatalf("with %s granted, %s is allowed: %v", origin, address, allowed)
		}
	})
}

func TestWhatIsNoOriginIsRefused(t *testing.T) {
	for _, text := range []string{"", "a.example", "https://a.example/cart", "https://a.example@b.example", "https://*.a.example", "chrome://settings", "file:///"} {
		if origin, err := ParseOrigin(text); err == nil {
			t.Errorf("%q was taken as %s", text, origin)
		}
	}
}
