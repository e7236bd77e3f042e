#include "formats/svg/read.h"

#include "formats/base/codes/path.h"
#include "tests/support/expect.h"
#include "tests/support/memory_files.h"
#include "tests/support/places.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

struct Drawing {
    Diagnostics diagnostics;
    std::optional<Source> source;

    explicit Drawing(std::string_view text) {
        MemoryFiles files;
        const Bytes bytes(text.begin(), text.end());
        source = read_svg({"a.svg", bytes, files}, diagnostics);
    }

    const std::vector<SourcePath>& paths() const {
        if (!source) throw std::runtime_error(listed(diagnostics));
        return source->paths;
    }
    Vec3 start(size_t path = 0) const { return paths().at(path).segments.front().points.front(); }
    Vec3 end(size_t path = 0) const { return paths().at(path).segments.back().points.back(); }
};

Drawing drawing_of(const std::string& body) { return Drawing("<svg viewBox='0 0 200 100'>" + body + "</svg>"); }
Drawing drawing_of_data(const std::string& data) { return drawing_of("<path id='p' d='" + data + "'/>"); }

std::vector<Vec3> traced(const SourcePath& path) {
    std::vector<Vec3> trace;
    for (const PathSegment& segment : path.segments) {
        for (int i = 0; i <= 200; ++i) {
            std::vector<Vec3> points = segment.points;
            for (; points.size() > 1; points.pop_back()) {
                for (size_t k = 1; k < points.size(); ++k) points[k - 1] = lerp(points[k - 1], points[k], i / 200.0);
            }
            trace.push_back(points[0]);
        }
    }
    return trace;
}

double traced_length(const Drawing& drawing) {
    const std::vector<Vec3> trace = traced(drawing.paths().at(0));
    double sum = 0;
    for (size_t i = 1; i < trace.size(); ++i) sum += distance(trace[i - 1], trace[i]);
    return sum;
}

TEST(SvgPathData, ShortFormsMeanTheirLongForms) {
    const std::pair<const char*, const char*> kSame[] = {
        {"m1 2 3 4 5 6", "M1,2 L4,6 L9,12"},
        {"M.5.5-1-1e1h+2v-.5H1V2", "M0.5 0.5 L-1 -10 L1 -10 L1 -10.5 L1 -10.5 L1 2"},
        {"M0 0c1 1 2 1 3 0s2-1 3 0 1 1 2 0", "M0 0C1 1 2 1 3 0C4 -1 5 -1 6 0C7 1 7 1 8 0"},
        {"M0 0q1 1 2 0t2 0 2 0", "M0 0Q1 1 2 0Q3 -1 4 0Q5 1 6 0"},
        {"M0 0Q1 1 2 0S4 1 5 0T7 0", "M0 0Q1 1 2 0C2 0 4 1 5 0Q5 0 7 0"},
        {"M1 1h4v4z", "M1 1L5 1L5 5L1 1"},
        {"M0 0a5 5 0 015 5", "M 0,0 A -5,5 0 0,1 5,5"},
        {"M0 0A0 5 0 0 1 3. 4", "M0 0\n\tL3 4"}};
    for (const auto& [brief, spelt_out] : kSame) {
        EXPECT_TRUE(traced(drawing_of_data(brief).paths()[0]) == traced(drawing_of_data(spelt_out).paths()[0]))
            << brief;
    }
}

TEST(SvgPathData, ArcFlagsChooseTheCentre) {
    const std::pair<const char*, Vec3> kCentres[] = {
        {"0 1", {0, 10, 0}}, {"1 0", {0, 10, 0}}, {"0 0", {10, 0, 0}}, {"1 1", {10, 0, 0}}};
    for (const auto& [flags, centre] : kCentres) {
        const Drawing arc = drawing_of_data(std::string("M0 0A10 10 40 ") + flags + " 10 10");
        for (const Vec3 point : traced(arc.paths()[0])) ASSERT_NEAR(distance(point, centre), 10, 1e-6) << flags;
        EXPECT_NEAR(traced_length(arc), flags[0] == '1' ? 15 * kPi : 5 * kPi, 1e-4);
    }
    EXPECT_NEAR(traced_length(drawing_of_data("M0 0A1 1 0 0 1 20 0")), 10 * kPi, 1e-4);
    EXPECT_NEAR(traced_length(drawing_of_data("M0 0A1e14 1e14 0 0 1 20 0")), 20, 1e-9);
}

TEST(SvgPathData, SubpathsAreNumberedAndAClosedOneReturnsThePen) {
    const Drawing drawing = drawing_of_data("M9 9M1 1h2v2zl0 5m1 1h1");
    ASSERT_EQ(drawing.paths().size(), 3u);
    EXPECT_EQ(drawing.paths()[2].name, "p#3");
    EXPECT_EQ(drawing.paths()[0].style.closed, true);
    EXPECT_EQ(drawing.paths()[1].style.closed, false);
    EXPECT_EQ(drawing.start(1), (Vec3{1, 1, 0}));
    EXPECT_EQ(drawing.start(2), (Vec3{2, 7, 0}));
    EXPECT_TRUE(quiet(drawing.diagnostics));
}

TEST(SvgShapes, HaveTheirLengths) {
    const std::pair<const char*, double> kLengths[] = {{"<rect x='5' width='30' height='20'/>", 100},
                                                       {"<rect width='50%' height='50%' ry='4'/>", 268 + 8 * kPi},
                                                       {"<rect width='20' height='20' rx='99'/>", 20 * kPi},
                                                       {"<circle cx='3' r='0.25in'/>", 48 * kPi},
                                                       {"<ellipse rx='10' ry='5'/>", 48.44224110},
                                                       {"<line x1='1' x2='4' y2='3pt'/>", 5},
                                                       {"<polyline points='0,0 3,4 3-1'/>", 10},
                                                       {"<polygon points='0 0 3 0 3 4'/>", 12}};
    for (const auto& [shape, expected] : kLengths)
        EXPECT_NEAR(traced_length(drawing_of(shape)), expected, 1e-6 * expected) << shape;
}

TEST(SvgStructure, TransformsNestFromTheInsideOut) {
    const std::string line = "<line x1='1' y1='2' x2='9'/>";
    const std::pair<std::string, Vec3> kStarts[] = {
        {"<g transform='translate(10) scale(2,3)'><a transform='rotate(90 1 1)'>" + line + "</a></g>", {10, 3, 0}},
        {"<g transform='skewX(45),matrix(0 1 1 0 5 6)'>" + line + "</g>", {14, 7, 0}},
        {"<svg x='7' width='40' height='20' viewBox='1 1 10 10'>" + line + "</svg>", {17, 2, 0}},
        {"<svg width='40' height='20' viewBox='0 0 10 10' preserveAspectRatio='xMinYMax slice'>" + line + "</svg>",
         {4, -12, 0}},
        {"<defs><g id='a'>" + line + "</g></defs><use xlink:href='#a' x='3' transform='scale(2)'/>", {8, 4, 0}},
        {"<symbol id='s' viewBox='0 0 10 10'>" + line + "</symbol><use href='#s' width='30' height='30'/>", {3, 6, 0}},
        {"<switch><title>a</title><metadata/>" + line + "<circle r='1'/></switch>", {1, 2, 0}},
        {"<switch><foreignObject requiredExtensions='x'/><g>" + line + "</g><circle r='1'/></switch>", {1, 2, 0}}};
    for (const auto& [body, start] : kStarts) {
        const Drawing drawing = drawing_of(body);
        ASSERT_EQ(drawing.paths().size(), 1u) << body;
        EXPECT_TRUE(near(drawing.start(), start, 1e-12)) << body;
    }
}

TEST(SvgStructure, AStyleSheetHidesByClassOrId) {
    const std::string sheet =
        "<defs><style><![CDATA[@import 'a'; .off, #gone {fill: red; display: none} /* .plain {display: none} */"
        "@media print { .a {fill: red} .plain {fill: red; display: none; } } .on, #back {display: inline}"
        ".plain .inner {display: none}]]></style></defs>";
    const std::pair<std::string, bool> kShown[] = {{"class='off'", false},
                                                   {"class='plain  off' display='inline'", false},
                                                   {"id='gone' class='on'", false},
                                                   {"class='plain'", true},
                                                   {"class='on off' display='none'", true},
                                                   {"id='back' class='off'", true},
                                                   {"class='off' style='display: block'", true}};
    for (const auto& [attributes, shown] : kShown) {
        std::string body = "<circle r='1'/><g ";
        const Drawing drawing = drawing_of(body.append(attributes).append("><circle r='2'/></g>").append(sheet));
        EXPECT_EQ(drawing.paths().size(), shown ? 2u : 1u) << attributes;
        EXPECT_EQ(drawing.diagnostics.has(codes::kShapeSkipped), !shown) << attributes;
    }
}

TEST(SvgStructure, SelectorsCascadeBySpecificity) {
    const std::pair<std::string, bool> kShown[] = {{"g path", false},
                                                   {"svg > path", true},
                                                   {"g > path.a.b", false},
                                                   {"line + path", false},
                                                   {"circle ~ path", true},
                                                   {"[data-k^='gu']", false},
                                                   {"[data-k=gu]", true},
                                                   {":root g :last-child", false},
                                                   {"g path:first-child", true},
                                                   {"path.c", true},
                                                   {"#p {display: inline} g path.a", true},
                                                   {"path {display: none !important} #p {display: inline} a", false}};
    for (const auto& [selector, shown] : kShown) {
        const Drawing drawing = drawing_of("<style>" + selector +
                                           "{display: none}</style>"
                                           "<g><line x2='1'/><path id='p' class='a b' data-k='guide' d='M0 0h1'/></g>");
        EXPECT_EQ(drawing.paths().size(), shown ? 2u : 1u) << selector;
        EXPECT_TRUE(quiet(drawing.diagnostics));
    }
    EXPECT_TRUE(raised(drawing_of("<style>g:not(a){display:none}</style><line x2='1'/>").diagnostics,
                       codes::kUnsupportedFeature, {"g:not(a)"}));
}

TEST(SvgStructure, VisibilityIsInheritedUnlessAChildOverrulesIt) {
    const Drawing drawing =
        drawing_of("<g visibility='hidden'><line x2='1'/><line x2='2' style='visibility:visible'/></g>");
    ASSERT_EQ(drawing.paths().size(), 1u);
    EXPECT_EQ(drawing.end().x, 2);
}

TEST(SvgStructure, CssMovesAndSizesShapes) {
    const std::pair<std::string, Vec3> kEnds[] = {
        {"transform: translateY(10%) scale(2)", {20, 10, 0}},
        {"transform: rotate(0.25turn); transform-origin: center", {150, -40, 0}},
        {"transform: translate(1in, 2px)", {106, 2, 0}},
        {"d: path(\"M0 0v3\")", {1, 3, 0}}};
    for (const auto& [style, end] : kEnds) {
        EXPECT_TRUE(
            near(drawing_of("<path d='M0 0h10' transform='translate(1)' style='" + style + "'/>").end(), end, 1e-9))
            << style;
    }
    const Drawing sized("<svg style='width:50mm' width='1' height='100vh' viewBox='0 0 100 100'><line x2='1'/></svg>");
    EXPECT_NEAR(sized.source.value().scene.metres_per_unit.value(), 0.0005, 1e-12);
}

TEST(SvgStructure, GzipIsUnpackedAndChecked) {
    const std::string packed = read_text(source_path("tests/data/scenes/packed.svgz"));
    EXPECT_EQ(Drawing(packed).end().x, 600);
    EXPECT_TRUE(raised(Drawing(packed.substr(0, packed.size() - 3)).diagnostics, codes::kTruncated, {"gzip"}));
}

TEST(SvgFaults, WhatIsNotKnownIsNamed) {
    const Drawing drawing =
        drawing_of("<image/><path d='M1 1z'/><line x2='1' clip-path='url(#a)' fill='red'><animate/></line>");
    EXPECT_EQ(drawing.paths().size(), 1u);
    EXPECT_TRUE(raised(drawing.diagnostics, codes::kUnsupportedFeature, {": '<animate>', '<image>' and 'clip-path'"}));
}

TEST(SvgStructure, TheUnitComesFromThePageAndTheViewBox) {
    constexpr double kPixel = 0.0254 / 96;
    const std::pair<std::string, double> kUnits[] = {{"width='210mm' height='297mm' viewBox='0 0 210 297'", 0.001},
                                                     {"width='2in' height='1in' viewBox='0 0 10 10'", 0.00254},
                                                     {"height='5cm' viewBox='0,0,10,100'", 0.0005},
                                                     {"width='100%' height='100%' viewBox='0 0 10 10'", kPixel},
                                                     {"width='5cm' height='5cm'", kPixel}};
    for (const auto& [page, metres] : kUnits) {
        const Drawing drawing("<svg " + page + "><line x2='1'/></svg>");
        EXPECT_NEAR(drawing.source.value().scene.metres_per_unit.value(), metres, 1e-15) << page;
    }
}

TEST(SvgStructure, ReadsPrefixesAndWideText) {
    EXPECT_EQ(Drawing("<s:svg xmlns:s='http://www.w3.org/2000/svg'><s:line x2='4'/></s:svg>").end(), (Vec3{4, 0, 0}));
    std::string wide = "\xFF\xFE";
    for (const char letter :
         std::string("<?xml version='1.0' encoding='UTF-16'?>\r\n<svg><line id='\xE9' x2='4'/></svg>"))
        wide += {letter, '\0'};
    EXPECT_EQ(Drawing(wide).paths()[0].name, "é");
    EXPECT_EQ(Drawing(wide).paths()[0].line, 2u);
}

TEST(SvgFaults, SaysWhatItLeavesOut) {
    const Drawing drawing = drawing_of(
        "<g id='guides' style='fill:red; display : none'><line x2='1'/></g><circle id='dot' r='0'/>"
        "<text>a</text><line x2='2' style='transform:perspective(2px)'/><clipPath><line x2='3'/></clipPath>");
    EXPECT_EQ(drawing.paths().size(), 1u);
    EXPECT_TRUE(raised(drawing.diagnostics, codes::kShapeSkipped, {"'guides'", "hidden"}));
    EXPECT_TRUE(raised(drawing.diagnostics, codes::kShapeSkipped, {"'dot'"}));
    EXPECT_TRUE(raised(drawing.diagnostics, codes::kUnsupportedFeature, {"text"}));
    EXPECT_TRUE(raised(drawing.diagnostics, codes::kUnsupportedFeature, {"CSS"}));
}

TEST(SvgFaults, NameTheElement) {
    for (const char* data :
         {"L1 1", "M0 0L1", "M0 0X1 1", "M0 0h1z 1 1", "M0 0A1 1 0 2 0 1 1", "M0 0L1,,1", "M0 0Lnan 1"}) {
        EXPECT_TRUE(raised(drawing_of_data(data).diagnostics, codes::kMalformed, {"path 'p'", "character"})) << data;
    }
    EXPECT_TRUE(raised(drawing_of_data("M0 0h1h1e999").diagnostics, codes::kNotFinite, {"path 'p', segment 1"}));
    EXPECT_TRUE(raised(drawing_of_data("M1 1").diagnostics, codes::kShapeSkipped, {"path 'p'"}));
    EXPECT_TRUE(raised(drawing_of("").diagnostics, codes::kEmptyPath));
    for (const char* body : {"<line x2='1' transform='spin(3)'/>", "<circle r='-1'/>", "<circle r='1,5'/>",
                             "<polygon points='1 2 3'/>", "<g id='a'><use href='#a'/></g>", "<g>"}) {
        EXPECT_TRUE(raised(drawing_of(body).diagnostics, codes::kMalformed)) << body;
    }
    EXPECT_TRUE(raised(drawing_of("<use href='other.svg#a'/>").diagnostics, codes::kUnknownName));
    EXPECT_TRUE(raised(Drawing("<svg><path d='M0 0").diagnostics, codes::kTruncated));
    EXPECT_TRUE(raised(Drawing("<html><svg/></html>").diagnostics, codes::kUnsupportedFormat));
}

TEST(SvgFaults, LimitsStopRunawayFiles) {
    std::string opens, closes, doubling = "<defs><g id='g0'/>", strokes = "M0 0h";
    for (int i = 0; i < 20000; ++i) opens += "<g>", closes += "</g>";
    for (int i = 1; i < 40; ++i) {
        const std::string use = "<use href='#g" + std::to_string(i - 1) + "'/>";
        doubling.append("<g id='g").append(std::to_string(i)).append("'>").append(use).append(use).append("</g>");
    }
    for (size_t i = 0; i <= limits::kPathSegments; ++i) strokes += "1 ";
    EXPECT_TRUE(raised(drawing_of(opens + closes).diagnostics, codes::kOverLimit, {"nest"}));
    EXPECT_TRUE(raised(drawing_of(doubling + "</defs><use href='#g39'/>").diagnostics, codes::kOverLimit, {"repeats"}));
    EXPECT_TRUE(raised(drawing_of_data(strokes).diagnostics, codes::kOverLimit, {"segments"}));
    EXPECT_TRUE(raised(drawing_of("<line x2='1' id='" + std::string(1025, 'a') + "'/>").diagnostics, codes::kOverLimit,
                       {"id"}));
}

TEST(SvgFaults, DamageGivesPathsOrAnError) {
    Random random(1);
    for (const std::string name : {"inkscape_mm", "minified_arcs", "illustrator_compact"}) {
        const Bytes whole = read_file(source_path("tests/data/paths/" + name + ".svg"));
        for (size_t size = 0; size + 2 < whole.size(); ++size) {
            const Drawing cut(as_text(whole).substr(0, size)), damaged(as_text(random.damaged(whole)));
            ASSERT_TRUE(!cut.source && cut.diagnostics.failed()) << name << " cut to " << size;
            ASSERT_NE(damaged.source.has_value(), damaged.diagnostics.failed());
        }
    }
}

}  // namespace
}  // namespace rigbake::test
