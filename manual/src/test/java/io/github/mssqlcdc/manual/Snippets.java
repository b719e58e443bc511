package io.github.mssqlcdc.manual;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Compiles the Java blocks of a page, as one package. A block is a file, the members of a class, or the body of a RouteBuilder's configure
 * method. Members and bodies can use the imports and the fields below.
 */
final class Snippets {
    private static final String IMPORTS = Stream.of("""
                    io.github.mssqlcdc io.github.mssqlcdc.change io.github.mssqlcdc.format io.github.mssqlcdc.replica
                    io.github.mssqlcdc.testkit io.github.mssqlcdc.kamelets io.github.mssqlcdc.checkpoint java.math java.nio.file java.time java.util
                    java.util.concurrent javax.sql org.apache.camel org.apache.camel.builder org.apache.camel.impl
                    org.apache.camel.component.file.cluster org.junit.jupiter.api org.junit.jupiter.api.extension
                    org.springframework.boot.test.context org.springframework.test.annotation org.springframework.test.context
                    """.strip().split("\\s+"))
            .map(name -> "import " + name + ".*;")
            .collect(Collectors.joining(
                    " ",
                    "import static org.junit.jupiter.api.Assertions.*; import org.springframework.stereotype.Component; ",
                    ""));
    private static final String FIELDS = "CamelContext context; DataSource dataSource; CdcDatabase db; Path folder;";
    private static final Pattern FILE = Pattern.compile("(?m)^(public |final )*class ");
    private static final Pattern MEMBERS = Pattern.compile("(?m)^@[A-Z]");

    private Snippets() {}

    static String packageOf(Page page) {
        return "snippets." + page.toString().replaceAll("\\W", "_");
    }

    /** Returns the compiler's errors; empty if there are none. The body of the nth block is the class Blockn, from 1. */
    static String compile(List<Page> pages, Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Page page : pages) {
            List<String> blocks = page.blocks("java");
            for (int i = 1; i <= blocks.size(); i++) {
                String source = sourceOf(blocks.get(i - 1), "Block" + i);
                String name = Pattern.compile("(?m)^public (?:final )?class (\\w+)")
                        .matcher(source)
                        .results()
                        .map(type -> type.group(1))
                        .findFirst()
                        .orElse("Block" + i);
                Path file =
                        Files.createDirectories(folder.resolve(packageOf(page))).resolve(name + ".java");
                files.add(Files.writeString(file, "package " + packageOf(page) + "; " + IMPORTS + source));
            }
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StringWriter errors = new StringWriter();
        try (StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, null)) {
            List<String> options = List.of("-proc:none", "-encoding", "UTF-8", "-d", folder.toString());
            return compiler.getTask(errors, manager, null, options, null, manager.getJavaFileObjectsFromPaths(files))
                            .call()
                    ? ""
                    : errors.toString();
        }
    }

    private static String sourceOf(String block, String name) {
        if (FILE.matcher(block).find()) {
            return "\n" + block.replaceFirst("(?m)^package .*", "");
        }
        String imports =
                block.lines().filter(line -> line.startsWith("import ")).collect(Collectors.joining());
        String code = block.replaceAll("(?m)^import .*", "");
        return MEMBERS.matcher(code).find()
                ? "%s\nclass %s { %s}".formatted(imports, name, code)
                : "%s\npublic class %s extends RouteBuilder { %s public void configure() throws Exception {{ %s}}}"
                        .formatted(imports, name, FIELDS, code);
    }
}
