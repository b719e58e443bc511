package io.github.mssqlcdc.starter;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.testkit.CdcDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The test of docs/testing.md. */
@SpringBootTest(classes = App.Root.class, webEnvironment = SpringBootTest.WebEnvironment.NONE)
@DirtiesContext
class SpringTestTest {
    @RegisterExtension
    static final CdcDatabase db = new CdcDatabase();

    @DynamicPropertySource
    static void database(DynamicPropertyRegistry properties) {
        db.runScript(Path.of("src/test/resources/shop.sql"));
        db.enableTable("dbo", "orders");
        properties.add("spring.datasource.url", db::jdbcUrl);
    }

    @RepeatedTest(2)
    void theApplicationAndEachTestShareTheDatabase(RepetitionInfo test, @Autowired JdbcTemplate application) {
        application.update("INSERT dbo.orders DEFAULT VALUES");
        db.awaitCapture();

        assertThat(db.query("SELECT id FROM cdc.dbo_orders_CT")).hasSize(test.getCurrentRepetition());
    }
}
