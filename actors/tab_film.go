package actors

import (
	"context"
	"time"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/reel"
)

// filmInterval is the time between the pictures that show what the page does by itself.
const filmInterval = 400 * time.Millisecond

// StartFilm begins to take pictures of the tab: one after each call, and others in between.
func (t *Tab) StartFilm() error {
	r, film := t.record, &reel.Reel{}
	if !r.film.CompareAndSwap(nil, film) {
		return fault.New(fault.InvalidInput, "tab %s is already being recorded", r.ID).Then("stop that recording first")
	}
	r.memory.Filmed.Store(true)
	go func() {
		for r.life.Err() == nil && r.film.Load() == film {
			time.Sleep(filmInterval)
			if picture, err := t.Picture(r.life); err == nil {
				film.Add(picture, time.Now())
			}
		}
	}()
	return nil
}

// Film is the recording in progress, or nil.
func (t *Tab) Film() *reel.Reel { return t.record.film.Load() }

// StopFilm ends it.
func (t *Tab) StopFilm() {
	t.record.film.Store(nil)
	t.record.memory.Filmed.Store(false)
}

// addToFilm runs in an operation's turn.
func (t *Tab) addToFilm(ctx context.Context, p *page.Page) {
	film := t.Film()
	if film == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, t.env.Settings.HungTabTimeout)
	defer cancel()
	if picture, err := pictureOf(ctx, p); err == nil && picture != nil {
		film.Add(picture, time.Now())
	}
}
