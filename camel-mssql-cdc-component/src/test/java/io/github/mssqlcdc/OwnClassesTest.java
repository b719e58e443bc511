package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.Exchange;
import org.apache.camel.builder.Builder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows as users' own types, and the manual's recipes for filtering and splitting. */
class OwnClassesTest extends Scenario {
    private final List<Object> results = new CopyOnWriteArrayList<>();

    public record Order(
            int orderId,
            BigDecimal total,
            LocalDateTime placedAt,
            OffsetDateTime paidAt,
            UUID token,
            @JsonProperty("Card No") String card) {}

    public record Unrelated(String colour) {}

    public record Narrow(int total) {}

    public record Primitive(int quantity) {}

    public static class OrderBean {
        public long orderId;
        private LocalDateTime placedAt;

        public void setPlacedAt(LocalDateTime placedAt) {
            this.placedAt = placedAt;
        }
    }

    public class Service {
        public void take(OrderBean order) {
            results.add(order.orderId + " " + order.placedAt);
        }
    }

    @BeforeEach
    void createOrder() {
        table(
                "orders",
                "ORDER_ID int PRIMARY KEY, Total decimal(38,4), placed_at datetime2, PaidAt datetimeoffset, token uniqueidentifier, [Card No] varchar(9), quantity int");
        db.execute(
                "INSERT dbo.orders VALUES (1, 12345678901234567890.1230, '2026-01-31 09:00:00.1234567', '2026-01-31 09:00 +02:00', '00000000-0000-0000-0000-00000000000A', '4111', NULL)");
    }

    private void keep(Exchange exchange) {
        results.add(exchange.getMessage().getBody());
    }

    private List<Object> results(int count) {
        soon().until(() -> results.size() >= count);
        return results;
    }

    @Test
    void aRowBecomesARecordOrABeansParameter() {
        start(
                "orders",
                route -> route.bean(new Service()).convertBodyTo(Order.class).process(this::keep));

        assertThat(results(2))
                .containsExactly(
                        "1 2026-01-31T09:00:00.123456700",
                        new Order(
                                1,
                                new BigDecimal("12345678901234567890.1230"),
                                LocalDateTime.parse("2026-01-31T09:00:00.1234567"),
                                OffsetDateTime.parse("2026-01-31T09:00+02:00"),
                                new UUID(0, 10),
                                "4111"));
    }

    @Test
    void everyRowConvertsAndNotOnlyTheFirst() {
        db.execute("INSERT dbo.orders (ORDER_ID) VALUES (2), (3)");
        start(
                "orders",
                route -> route.process(exchange ->
                        results.add(exchange.getMessage().getBody(Order.class).orderId())));

        assertThat(results(3)).containsExactly(1, 2, 3);
    }

    public record Loose(
            String rate,
            LocalDate day,
            byte small,
            @JsonAlias("NR") Integer number,
            double price,
            BigDecimal tenth) {}

    @Test
    void anotherTypeIsTakenWhereTheValueStaysTheSame() {
        table("loose", "nr int PRIMARY KEY, rate decimal(9,8), day datetime2, small tinyint, price money, tenth real");
        db.execute("INSERT dbo.loose VALUES (7, 0.00000010, '2026-01-31', 127, 19.99, 0.1)");
        start("loose", route -> route.convertBodyTo(Loose.class).process(this::keep));

        assertThat(results(1))
                .containsExactly(new Loose(
                        "0.00000010", LocalDate.of(2026, 1, 31), (byte) 127, 7, 19.99, new BigDecimal("0.1")));
    }

    public static class Misfit {
        public byte small;
        public LocalDate day;
        public Timestamp moment;
        public Integer number;
        public byte[] bytes;
        public boolean flag;
        public double approximate;
        public float single;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            small tinyint | 200
            day int | 20260131
            day datetime2 | '2026-01-31 09:00'
            moment datetime2 | '2026-01-31 09:00:00.1234567'
            number varchar(9) | 'null'
            bytes varchar(9) | 'abcd'
            flag int | 2
            approximate bigint | 9007199254740993
            single float | 1e300
            """)
    void aValueThatWouldChangeFailsAndTheRowIsNotInTheError(String column, String value) {
        table("misfit", "secret int PRIMARY KEY, " + column);
        db.execute("INSERT dbo.misfit VALUES (987654321, " + value + ")");
        start(
                "misfit",
                route -> route.doTry()
                        .convertBodyTo(Misfit.class)
                        .doCatch(Exception.class)
                        .process(exchange -> results.add(exchange.getProperty(Exchange.EXCEPTION_CAUGHT)))
                        .end());

        assertThat(results(1).get(0).toString())
                .contains("does not fit " + column.split(" ")[0])
                .doesNotContain("987654321");
    }

    @Test
    void jacksonConvertsARowWithItsDecimalsExact() {
        start(
                "orders",
                route -> route.process(exchange -> results.add(new ObjectMapper()
                        .convertValue(exchange.getMessage().getBody(), Map.class)
                        .get("Total"))));

        assertThat(results(1)).containsExactly(new BigDecimal("12345678901234567890.1230"));
    }

    @ParameterizedTest
    @ValueSource(classes = {Unrelated.class, Narrow.class, Primitive.class})
    void whatWouldBeWrongFailsWithoutAValueInHealth(Class<?> type) {
        start("orders", route -> route.convertBodyTo(type).process(this::keep));

        assertThat(awaitDown("The route failed")).doesNotContain("1234567890123");
        assertThat(results).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"change", "batch"})
    void jacksonMarshalsOnItsDefaults(String groupBy) {
        start(
                "orders?groupBy=" + groupBy,
                route -> route.marshal().json().convertBodyTo(String.class).process(this::keep));

        assertThat((String) results(1).get(0))
                .contains(
                        "\"Total\":12345678901234567890.1230,\"placed_at\":\"2026-01-31T09:00:00.1234567\",\"PaidAt\":\"2026-01-31T09:00:00+02:00\"");
    }

    @Test
    void theRecipesFilterRouteAndSplit() {
        parcel();
        insert(1, 2);
        db.execute("DELETE dbo.parcel WHERE id = 1");
        db.awaitCapture();
        start(
                "orders,parcel?groupBy=batch",
                route -> route.split(Builder.body())
                        .setBody(Builder.simple("${body[after]}"))
                        .filter(Builder.header("CamelMssqlCdcOperation").isNotEqualTo("DELETE"))
                        .choice()
                        .when(Builder.header("CamelMssqlCdcTable").isEqualTo("orders"))
                        .convertBodyTo(OrderBean.class)
                        .bean(new Service())
                        .when(Builder.simple("${body[id]} > 1"))
                        .process(this::keep));

        assertThat(results(2))
                .map(Object::toString)
                .containsExactly("1 2026-01-31T09:00:00.123456700", "{id=2, label=label 2}");
    }
}
