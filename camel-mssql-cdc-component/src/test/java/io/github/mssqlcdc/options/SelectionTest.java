package io.github.mssqlcdc.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mssqlcdc.change.TableName;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SelectionTest {
    @Test
    void readsNamesAsPeopleTypeThem() {
        Selection selection =
                Selection.parse(" orders , Sales . [Order, ]]Details.x] ,\r\n\"a\"\"b\".[*]\nhr.*, Order Lines,");

        assertThat(selection.tables())
                .containsExactly(
                        new TableName("dbo", "orders"),
                        new TableName("Sales", "Order, ]Details.x"),
                        new TableName("a\"b", "*"),
                        new TableName("dbo", "Order Lines"));
        assertThat(selection.schemas()).containsExactly("hr");
        assertThat(selection.everything()).isFalse();
    }

    @Test
    void anyNameSurvivesQuoting() {
        Random random = new Random(1);
        String alphabet = "a][.,\"' *;-\né";
        for (int i = 0; i < 2000; i++) {
            Supplier<String> name = () -> random.ints(1 + random.nextInt(6), 0, alphabet.length())
                    .mapToObj(at -> alphabet.substring(at, at + 1))
                    .collect(Collectors.joining());
            TableName table = new TableName(name.get(), name.get());

            assertThat(Selection.parse(table + "," + table.quoted()).tables()).containsExactly(table, table);
        }
    }

    @Test
    void refusesANameThatIsTooLong() {
        assertThatThrownBy(() -> Selection.parse("[" + "a]]".repeat(80_000) + "]"))
                .hasMessageContaining("128");
    }
}
