/* The names of X11's colours. tprof records no colour, so their values are not red, green and blue. */
#ifndef TPROF_TRACY_COLOR_HPP
#define TPROF_TRACY_COLOR_HPP

/* clang-format off */
#define TPROF_4(color) color, color##1, color##2, color##3, color##4
#define TPROF_10(ten) ten##0, ten##1, ten##2, ten##3, ten##4, ten##5, ten##6, ten##7, ten##8, ten##9
#define TPROF_101(gray) gray, TPROF_10(gray), TPROF_10(gray##1), TPROF_10(gray##2), TPROF_10(gray##3), \
    TPROF_10(gray##4), TPROF_10(gray##5), TPROF_10(gray##6), TPROF_10(gray##7), TPROF_10(gray##8), \
    TPROF_10(gray##9), gray##100

namespace tracy
{
struct Color {
    enum ColorType {
        AliceBlue, Aqua, Beige, Black, BlanchedAlmond, BlueViolet, CornflowerBlue, Crimson, DarkBlue,
        DarkCyan, DarkGray, DarkGreen, DarkGrey, DarkKhaki, DarkMagenta, DarkRed, DarkSalmon, DarkSlateBlue,
        DarkSlateGrey, DarkTurquoise, DarkViolet, DimGray, DimGrey, FloralWhite, ForestGreen, Fuchsia,
        Gainsboro, GhostWhite, GreenYellow, Indigo, Lavender, LawnGreen, LightCoral, LightGoldenrodYellow,
        LightGray, LightGreen, LightGrey, LightSeaGreen, LightSlateBlue, LightSlateGray, LightSlateGrey, Lime,
        LimeGreen, Linen, MediumAquamarine, MediumBlue, MediumSeaGreen, MediumSlateBlue, MediumSpringGreen,
        MediumTurquoise, MediumVioletRed, MidnightBlue, MintCream, Moccasin, Navy, NavyBlue, OldLace, Olive,
        PaleGoldenrod, PapayaWhip, Peru, PowderBlue, RebeccaPurple, SaddleBrown, SandyBrown, Silver,
        SlateGrey, Teal, Violet, WebGray, WebGreen, WebGrey, WebMaroon, WebPurple, White, WhiteSmoke, X11Gray,
        X11Green, X11Grey, X11Maroon, X11Purple, YellowGreen,
        TPROF_4(AntiqueWhite), TPROF_4(Aquamarine), TPROF_4(Azure), TPROF_4(Bisque), TPROF_4(Blue),
        TPROF_4(Brown), TPROF_4(Burlywood), TPROF_4(CadetBlue), TPROF_4(Chartreuse), TPROF_4(Chocolate),
        TPROF_4(Coral), TPROF_4(Cornsilk), TPROF_4(Cyan), TPROF_4(DarkGoldenrod), TPROF_4(DarkOliveGreen),
        TPROF_4(DarkOrange), TPROF_4(DarkOrchid), TPROF_4(DarkSeaGreen), TPROF_4(DarkSlateGray),
        TPROF_4(DeepPink), TPROF_4(DeepSkyBlue), TPROF_4(DodgerBlue), TPROF_4(Firebrick), TPROF_4(Gold),
        TPROF_4(Goldenrod), TPROF_4(Green), TPROF_4(Honeydew), TPROF_4(HotPink), TPROF_4(IndianRed),
        TPROF_4(Ivory), TPROF_4(Khaki), TPROF_4(LavenderBlush), TPROF_4(LemonChiffon), TPROF_4(LightBlue),
        TPROF_4(LightCyan), TPROF_4(LightGoldenrod), TPROF_4(LightPink), TPROF_4(LightSalmon),
        TPROF_4(LightSkyBlue), TPROF_4(LightSteelBlue), TPROF_4(LightYellow), TPROF_4(Magenta),
        TPROF_4(Maroon), TPROF_4(MediumOrchid), TPROF_4(MediumPurple), TPROF_4(MistyRose),
        TPROF_4(NavajoWhite), TPROF_4(OliveDrab), TPROF_4(Orange), TPROF_4(OrangeRed), TPROF_4(Orchid),
        TPROF_4(PaleGreen), TPROF_4(PaleTurquoise), TPROF_4(PaleVioletRed), TPROF_4(PeachPuff), TPROF_4(Pink),
        TPROF_4(Plum), TPROF_4(Purple), TPROF_4(Red), TPROF_4(RosyBrown), TPROF_4(RoyalBlue), TPROF_4(Salmon),
        TPROF_4(SeaGreen), TPROF_4(Seashell), TPROF_4(Sienna), TPROF_4(SkyBlue), TPROF_4(SlateBlue),
        TPROF_4(SlateGray), TPROF_4(Snow), TPROF_4(SpringGreen), TPROF_4(SteelBlue), TPROF_4(Tan),
        TPROF_4(Thistle), TPROF_4(Tomato), TPROF_4(Turquoise), TPROF_4(VioletRed), TPROF_4(Wheat),
        TPROF_4(Yellow),
        TPROF_101(Gray), TPROF_101(Grey)
    };
};
} // namespace tracy
/* clang-format on */

#undef TPROF_4
#undef TPROF_10
#undef TPROF_101

#endif
