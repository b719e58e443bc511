package io.github.mssqlcdc.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
    private static final Pattern PAGE_IN_CODE = Pattern.compile("(?<![\\w/-])docs/[a-z-]+\\.md(#[a-z0-9-]+)?");

    private static Stream<String> linksOf(Page page) {
        return Stream.concat(
                        page.find(Link.class).stream().map(Link::getDestination),
                        page.find(Image.class).stream().map(Image::getDestination))
                .filter(link -> !link.matches("[a-z]+:.*"));
    }

    private static boolean resolves(Path from, String link) {
        String[] fileAndAnchor = link.split("#", 2);
        Path file = fileAndAnchor[0].isEmpty() ? from : from.resolveSibling(fileAndAnchor[0]);
        return Files.exists(file)
                && (fileAndAnchor.length == 1 || anchorsOf(new Page(file)).contains(fileAndAnchor[1]));
    }

    /** As GitHub makes them. */
    private static List<String> anchorsOf(Page page) {
        return page.find(Heading.class).stream()
                .map(heading -> Page.within(heading)
                        .map(node -> node instanceof Text text
                                ? text.getLiteral()
                                : node instanceof Code code ? code.getLiteral() : "")
                        .collect(Collectors.joining())
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\p{N} _-]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("io.github.mssqlcdc.manual.Page#all")
    void everyLinkResolves(Page page) {
        assertThat(linksOf(page).filter(link -> !resolves(page.file(), link))).isEmpty();
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        assertThat(Page.all().map(Page::toString).filter(name -> name.startsWith("docs")))
                .isNotEmpty()
                .isSubsetOf(linksOf(Page.of("README.md"))
                        .map(link -> link.split("#")[0])
                        .toList());
    }

    @Test
    void everyPageThatTheSourceNamesExists() throws IOException {
        List<Path> sources;
        try (Stream<Path> files = Files.walk(Page.ROOT)) {
            sources = files.filter(file -> file.toString().matches(".*/src/main/.*\\.(java|yaml)"))
                    .toList();
        }
        int named = 0;
        for (Path source : sources) {
            List<String> links = PAGE_IN_CODE
                    .matcher(Files.readString(source))
                    .results()
                    .map(MatchResult::group)
                    .toList();
            named += links.size();
            assertThat(links)
                    .as(source.toString())
                    .allMatch(link -> resolves(Page.of("README.md").file(), link));
        }
        assertThat(named).isPositive();
    }
}
