package io.github.mssqlcdc;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final String ROOT = "io.github.mssqlcdc";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(ROOT);

    @ParameterizedTest
    @CsvSource({
        "support, support",
        "change, change",
        "feed, change support",
        "sqlserver, change feed support",
        "format, change",
        "engine, change checkpoint feed monitor support",
        "route, change engine format support",
        "checkpoint, change support",
        "monitor, change support"
    })
    void aPackageImportsOnlyWhatLiesBelowIt(String name, String imports) {
        String[] allowed = Arrays.stream((name + " " + imports).split(" "))
                .map(other -> ROOT + "." + other)
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage(ROOT + "." + name)
                .should()
                .dependOnClassesThat(resideInAPackage(ROOT + "..")
                        .and(not(resideInAnyPackage(allowed)))
                        .and(not(equivalentTo(MssqlCdcConstants.class))))
                .check(CLASSES);
    }

    @ParameterizedTest
    @CsvSource({
        "'', java.sql.. com.microsoft..",
        ".change, java.sql.. javax.sql.. com.microsoft.. org.apache.camel..",
        ".feed, java.sql.. javax.sql.. com.microsoft.. org.apache.camel..",
        ".sqlserver, org.apache.camel..",
        ".engine, java.sql.. javax.sql.. com.microsoft.. org.apache.camel..",
        ".route, java.sql.. javax.sql.. com.microsoft..",
        ".monitor, java.sql.. javax.sql.. com.microsoft.."
    })
    void aPackageKnowsNothingOf(String name, String libraries) {
        noClasses()
                .that()
                .resideInAPackage(ROOT + name)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(libraries.split(" "))
                .check(CLASSES);
    }
}
