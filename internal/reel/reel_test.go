package reel

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"testing"
	"time"
)

func TestALongFilmKeepsItsStartAndEnd(t *testing.T) {
	var r Reel
	const pictures = 5 * MostFrames
	for i := range pictures {
		picture := image.NewGray(image.Rect(0, 0, 32, 32))
		draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{uint8(i * 255 / (pictures - 1))}), image.Point{}, draw.Src)
		picture.Pix[i] ^= 0xff
		var encoded bytes.Buffer
		_ = jpeg.Encode(&encoded, picture, nil)
		r.Add(encoded.Bytes(), time.Unix(int64(i), 0))
	}
	file, frames, err := r.GIF()
	if err != nil {
		t.Fatal(err)
	}
	film, err := gif.DecodeAll(bytes.NewReader(file))
	if err != nil || len(film.Image) != frames || frames > MostFrames || frames < MostFrames/3 {
		t.Fatalf("%d frames, %v", frames, err)
	}
	screen := image.NewGray(image.Rect(0, 0, 32, 32))
	for i, frame := range film.Image {
		if draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over); i == 0 && screen.GrayAt(31, 31).Y > 16 {
			t.Errorf("it starts at grey %d", screen.GrayAt(31, 31).Y)
		}
	}
	if last := screen.GrayAt(31, 31).Y; last < 239 {
		t.Errorf("it ends at grey %d", last)
	}
}
