// Package reel turns pictures of a tab into an animated GIF of bounded size. However long it runs, it covers the whole time, with fewer frames.
package reel

import (
	"bytes"
	"image"
	"image/gif"
	"image/jpeg"
	"slices"
	"sync"
	"time"

	"golang.org/x/image/draw"
)

// The bounds of a GIF.
const (
	MostFrames = 120
	MostBytes  = 8 << 20
	MostSide   = 800
)

// An agent's turn takes seconds, in which nothing happens. A frame stays for no longer than this, and no less than a viewer needs.
const longestFrame, shortestFrame = 2 * time.Second, 200 * time.Millisecond

// Reel is safe for concurrent use. The zero value is empty.
type Reel struct {
	mu     sync.Mutex
	frames []frame
}

type frame struct {
	jpeg []byte
	at   time.Time
}

// Add takes a JPEG, unless it is the same as the last.
func (r *Reel) Add(picture []byte, at time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if n := len(r.frames); n > 0 && bytes.Equal(r.frames[n-1].jpeg, picture) {
		return
	}
	r.frames = thinned(append(r.frames, frame{picture, at}), MostFrames)
}

// thinned drops the frames that are closest in time to their neighbours, and never the first or the last.
func thinned(frames []frame, most int) []frame {
	for len(frames) > max(most, 2) {
		gap := func(i int) time.Duration { return frames[i+1].at.Sub(frames[i-1].at) }
		least := 1
		for i := 2; i < len(frames)-1; i++ {
			if gap(i) < gap(least) {
				least = i
			}
		}
		frames = slices.Delete(frames, least, least+1)
	}
	return frames
}

// GIF returns the animation and its number of frames, which is 0 if no picture was added.
func (r *Reel) GIF() ([]byte, int, error) {
	r.mu.Lock()
	frames := slices.Clone(r.frames)
	r.mu.Unlock()
	for len(frames) > 0 {
		file, err := encode(frames)
		if err != nil || len(file) <= MostBytes {
			return file, len(frames), err
		}
		frames = thinned(frames, len(frames)*MostBytes/len(file)*9/10)
	}
	return nil, 0, nil
}

func encode(frames []frame) ([]byte, error) {
	var film gif.GIF
	var shown *image.RGBA
	for i, f := range frames {
		picture, err := jpeg.Decode(bytes.NewReader(f.jpeg))
		if err != nil {
			return nil, err
		}
		bounds := fitted(picture.Bounds(), image.Pt(MostSide, MostSide))
		next := image.NewRGBA(bounds)
		changed := bounds
		if shown != nil { // the tab may have been resized
			next, bounds = image.NewRGBA(shown.Rect), fitted(picture.Bounds(), shown.Rect.Max)
		}
		if draw.ApproxBiLinear.Scale(next, bounds, picture, picture.Bounds(), draw.Src, nil); shown != nil {
			changed = difference(shown, next)
		}
		stay := longestFrame
		if i+1 < len(frames) {
			stay = min(max(frames[i+1].at.Sub(f.at), shortestFrame), longestFrame)
		}
		film.Image, film.Delay = append(film.Image, paletted(next, changed)), append(film.Delay, int(stay/(10*time.Millisecond)))
		shown = next
	}
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &film)
	return file.Bytes(), err
}

func fitted(r image.Rectangle, room image.Point) image.Rectangle {
	scale := min(1, float64(room.X)/float64(r.Dx()), float64(room.Y)/float64(r.Dy()))
	return image.Rect(0, 0, max(1, int(float64(r.Dx())*scale)), max(1, int(float64(r.Dy())*scale)))
}

// difference is the band of rows that have changed, which is all that a frame need hold. It is never empty.
func difference(before, after *image.RGBA) image.Rectangle {
	same := func(y int) bool {
		return bytes.Equal(before.Pix[y*before.Stride:][:before.Stride], after.Pix[y*after.Stride:][:after.Stride])
	}
	band := after.Rect
	for band.Dy() > 1 && same(band.Min.Y) {
		band.Min.Y++
	}
	for band.Dy() > 1 && same(band.Max.Y-1) {
		band.Max.Y--
	}
	return band
}
