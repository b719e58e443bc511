package io.github.mssqlcdc.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.util.Elements;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.commonmark.node.Code;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The parent POM lists the types that get Javadoc: the types that the manual names, and the types that their signatures need. */
class JavadocTest {
    private static final Set<String> FOR_CONTRIBUTORS =
            Set.of("CONTRIBUTING.md", "docs/architecture.md", "docs/checkpoint-format.md");
    private static final String OUR_TYPE = "(io\\.github\\.mssqlcdc(?:\\.[a-z]+)*\\.[A-Z]\\w*)";

    /** The source file of each public top-level type in the published modules, by the type's full name. */
    private static final Map<String, Path> TYPES = new TreeMap<>();

    private static Set<String> published;
    private static String javaBlocks;
    private static String codeSpans;

    @BeforeAll
    static void read() throws IOException {
        String pom = Files.readString(Page.ROOT.resolve("pom.xml"));
        for (String module : groups("<module>(.+)</module>", pom).toList()) {
            Path sources = Page.ROOT.resolve(module).resolve("src/main/java");
            if (Files.isDirectory(sources)
                    && !Files.readString(Page.ROOT.resolve(module).resolve("pom.xml"))
                            .contains("<maven.install.skip>true")) {
                addPublicTypes(sources);
            }
        }
        List<PathMatcher> includes = groups("<sourceFileInclude>(.+)</sourceFileInclude>", pom)
                .map(glob -> FileSystems.getDefault().getPathMatcher("glob:" + glob))
                .toList();
        published = TYPES.keySet().stream()
                .filter(type -> includes.stream().anyMatch(include -> include.matches(TYPES.get(type))))
                .collect(Collectors.toCollection(TreeSet::new));
        assertThat(published)
                .as("Each include names one public type")
                .isNotEmpty()
                .hasSameSizeAs(includes);
        for (String type : List.copyOf(published)) {
            if (Files.readString(TYPES.get(type)).contains("\n * @hidden")) {
                published.remove(type);
            }
        }

        List<Page> pages = Page.all()
                .filter(page -> !FOR_CONTRIBUTORS.contains(page.toString()))
                .toList();
        javaBlocks = pages.stream()
                .flatMap(page -> page.blocks("java").stream())
                .map(block -> block.replaceAll("\"(?:[^\"\\\\\\n]|\\\\.)*+\"|//.*", ""))
                .collect(Collectors.joining("\n"));
        codeSpans = pages.stream()
                .flatMap(page -> page.find(Code.class).stream())
                .map(Code::getLiteral)
                .collect(Collectors.joining("\n"));
    }

    private static void addPublicTypes(Path sources) throws IOException {
        try (Stream<Path> files = Files.walk(sources)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file).contains("\npublic ")) {
                    TYPES.put(
                            sources.relativize(file)
                                    .toString()
                                    .replaceAll("\\.java$", "")
                                    .replaceAll("[/\\\\]", "."),
                            file);
                }
            }
        }
    }

    @Test
    void everyTypeThatTheManualNamesIsPublished() {
        // A word such as Database or Lsn is also a setting or a header. It counts only where it is written as Java.
        Set<String> named = Stream.of(
                        groups("\\b([A-Z]\\w+)", javaBlocks),
                        groups("\\b([A-Z]\\w*[a-z][A-Z]\\w*)", codeSpans),
                        groups("\\b([A-Z]\\w+)(?:\\.[a-zA-Z]|\\()", codeSpans))
                .flatMap(names -> names)
                .collect(Collectors.toCollection(TreeSet::new));
        named.retainAll(simpleNames(TYPES.keySet()));
        groups("\\b(?:class|record|interface|enum) (\\w+)", javaBlocks).forEach(named::remove);

        assertThat(named)
                .as("Add the type to sourceFileIncludes in pom.xml")
                .isNotEmpty()
                .isSubsetOf(simpleNames(published));
    }

    @Test
    void thePublishedTypesAreTheNamedTypesAndWhatTheirSignaturesNeed() throws IOException {
        Set<String> words = groups("(\\w+)", javaBlocks + "\n" + codeSpans).collect(Collectors.toSet());
        Deque<String> waiting = published.stream()
                .filter(type -> words.contains(simpleName(type)))
                .collect(Collectors.toCollection(ArrayDeque::new));
        Set<String> needed = new TreeSet<>();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            var sources = files.getJavaFileObjectsFromPaths(
                    published.stream().map(TYPES::get).toList());
            Elements elements = ((JavacTask) compiler.getTask(
                            null, files, null, List.of("-proc:none", "-encoding", "UTF-8"), null, sources))
                    .getElements();
            while (!waiting.isEmpty()) {
                String type = waiting.remove();
                if (needed.add(type) && published.contains(type)) {
                    typesInSignatures(elements.getTypeElement(type), elements).forEach(waiting::add);
                }
            }
        }

        assertThat(published)
                .as("Change sourceFileIncludes in pom.xml, or give an internal member the tag @hidden")
                .containsExactlyInAnyOrderElementsOf(needed);
    }

    private static Stream<String> typesInSignatures(Element element, Elements elements) {
        boolean visible = element.getModifiers().contains(Modifier.PUBLIC)
                || element.getModifiers().contains(Modifier.PROTECTED);
        if (!visible || String.valueOf(elements.getDocComment(element)).contains("@hidden")) {
            return Stream.empty();
        }
        String signature = element.asType().toString().replaceAll("@[\\w.]+ ", "");
        return Stream.concat(
                groups(OUR_TYPE, signature),
                element.getEnclosedElements().stream().flatMap(member -> typesInSignatures(member, elements)));
    }

    private static Stream<String> groups(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
    }

    private static List<String> simpleNames(Set<String> types) {
        return types.stream().map(JavadocTest::simpleName).toList();
    }

    private static String simpleName(String type) {
        return type.substring(type.lastIndexOf('.') + 1);
    }
}
