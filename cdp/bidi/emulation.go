package bidi

// override sets something for the whole tab, so a frame's own command has nothing left to do.
func (c *call) override(method, key string, value any) error {
	if c.frame.parent != nil {
		return nil
	}
	return c.do(method, object{"contexts": []string{c.frame.id}, key: value}, nil)
}

// overriding is for a setting that is one text, which Chrome clears with "".
func overriding(method, from, to string) command {
	return taking(func(c *call, p object) (any, error) {
		if p[from] == "" {
			delete(p, from)
		}
		return nil, c.override(method, to, p[from])
	})
}

func setPlace(c *call, p object) (any, error) {
	if len(p) == 0 {
		return nil, c.override("emulation.setGeolocationOverride", "coordinates", nil)
	}
	return nil, c.override("emulation.setGeolocationOverride", "coordinates", p)
}

func setViewport(c *call, p struct {
	Width, Height     int
	DeviceScaleFactor float64
	Mobile            bool
}) (any, error) {
	params := object{"context": c.frame.id, "viewport": nil, "devicePixelRatio": nil}
	if p.Mobile {
		return nil, lacking("emulate a mobile device")
	} else if p.Width > 0 {
		params["viewport"] = object{"width": p.Width, "height": p.Height}
	}
	if p.DeviceScaleFactor > 0 {
		params["devicePixelRatio"] = p.DeviceScaleFactor
	}
	return nil, c.do("browsingContext.setViewport", params, nil)
}

func setPermission(c *call, p struct {
	inJar
	Permission      object
	Setting, Origin string
}) (any, error) {
	return nil, c.do("permissions.setPermission", object{"descriptor": p.Permission, "state": p.Setting, "origin": p.Origin, "userContext": p.jar()}, nil)
}
