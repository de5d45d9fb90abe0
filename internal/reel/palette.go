package reel

import (
	"image"
	"image/color"
	"slices"
)

// paletted draws an area in its 256 commonest colours. The standard library would search a fixed palette for each pixel.
func paletted(picture *image.RGBA, area image.Rectangle) *image.Paletted {
	type bucket struct {
		count, r, g, b int
		index          uint8
	}
	var buckets [1 << 12]bucket
	each := func(visit func(b *bucket, pixel []byte)) {
		for rest := picture.Pix[area.Min.Y*picture.Stride : area.Max.Y*picture.Stride]; len(rest) > 0; rest = rest[4:] {
			visit(&buckets[int(rest[0]>>4)<<8|int(rest[1]&0xf0)|int(rest[2]>>4)], rest)
		}
	}
	var used []*bucket
	each(func(b *bucket, pixel []byte) {
		if b.count++; b.count == 1 {
			used = append(used, b)
		}
		b.r, b.g, b.b = b.r+int(pixel[0]), b.g+int(pixel[1]), b.b+int(pixel[2])
	})
	slices.SortFunc(used, func(a, b *bucket) int { return b.count - a.count })
	var palette color.Palette
	for _, b := range used {
		mean := color.RGBA{uint8(b.r / b.count), uint8(b.g / b.count), uint8(b.b / b.count), 255}
		if len(palette) < 256 {
			palette = append(palette, mean)
		}
		b.index = uint8(palette.Index(mean))
	}
	frame := image.NewPaletted(area, palette)
	frame.Pix = frame.Pix[:0]
	each(func(b *bucket, _ []byte) { frame.Pix = append(frame.Pix, b.index) })
	return frame
}
