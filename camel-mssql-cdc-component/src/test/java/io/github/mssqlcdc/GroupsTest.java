package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.change.ColumnType;
import io.github.mssqlcdc.format.Group;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GroupsTest extends Scenario {
    @BeforeEach
    void threeTransactions() {
        parcel();
        table("scan", "id int PRIMARY KEY");
        insert(1);
        db.transaction(
                "INSERT INTO dbo.scan VALUES (2)",
                "INSERT INTO dbo.parcel VALUES (3, NULL), (4, NULL)",
                "INSERT INTO dbo.scan VALUES (5)");
        db.execute("DELETE FROM dbo.parcel WHERE id = 1");
        db.awaitCapture();
    }

    private final List<Received> groups = new CopyOnWriteArrayList<>();

    private void startGroups(String uri) {
        start(
                uri,
                route -> route.process(exchange -> groups.add(Received.of(exchange)))
                        .process(this::record));
    }

    private List<List<Object>> ids() {
        return groups.stream()
                .map(group -> group.changes().stream()
                        .map(change -> change.row().get("id"))
                        .toList())
                .toList();
    }

    @Test
    void aTransactionIsOneExchangeWithItsLastChangesPosition() {
        startGroups("*?groupBy=transaction&maxMessagesPerPoll=4");
        awaitEvents(6);

        assertThat(ids()).containsExactly(List.of(1), List.of(2, 3, 4, 5), List.of(1));
        assertThat(groups.get(1).headers())
                .containsEntry("CamelMssqlCdcEventId", received.get(4).id())
                .containsEntry("CamelMssqlCdcLastInTransaction", true)
                .doesNotContainKeys("CamelMssqlCdcTable", "CamelMssqlCdcKey");
        assertThat(context.getTypeConverter()
                        .convertTo(String.class, groups.get(0).body()))
                .startsWith("[{\"id\":\"" + received.get(0).id());
    }

    @Test
    void aTransactionPastTheBoundIsSplitAndTheHeaderSaysSo() {
        startGroups("*?groupBy=transaction&maxMessagesPerPoll=3");
        awaitEvents(6);

        assertThat(ids()).containsExactly(List.of(1), List.of(2, 3, 4), List.of(5), List.of(1));
        assertThat(groups)
                .extracting(group -> group.header("LastInTransaction"))
                .containsExactly(true, false, true, true);
    }

    @Test
    void aBatchIsAJsonArrayAndIsRetriedWhole() {
        AtomicBoolean once = new AtomicBoolean(true);
        start(
                "*?groupBy=batch&bodyFormat=json",
                route -> route.process(this::record)
                        .filter(exchange -> once.getAndSet(false))
                        .markRollbackOnly());

        assertThat((String) awaitEvents(2).get(0).body())
                .startsWith("[{")
                .endsWith("}]")
                .isEqualTo(received.get(1).body());
        assertThat(((String) received.get(0).body()).split("\"operation\"")).hasSize(7);
    }

    @Test
    void aGroupCarriesTheColumnTypesOfItsTables() {
        startGroups("parcel?groupBy=batch");
        awaitEvents(1);

        assertThat(((Group) groups.get(0).body())
                        .changes()
                        .get(0)
                        .row()
                        .schema()
                        .types())
                .containsExactly(new ColumnType("int", 0, 0, 0), new ColumnType("nvarchar", 40, 0, 0));
    }

    @Test
    void aMarkerTravelsAlone() {
        startGroups("parcel?groupBy=batch&startFrom=snapshot&snapshotMarkers=true");
        awaitEvents(4);

        assertThat(groups).extracting(group -> group.changes().size()).containsExactly(1, 2, 1);
    }

    @Test
    void theOriginalMessageOfAPartHasItsOwnHeaders() {
        List<Object> letters = new CopyOnWriteArrayList<>();
        startRoutes(routes -> {
            routes.errorHandler(routes.deadLetterChannel("direct:dead").useOriginalMessage());
            routes.from(uri("parcel?groupBy=batch")).split(routes.body()).throwException(new IllegalStateException());
            routes.from("direct:dead")
                    .process(letter ->
                            letters.add(letter.getMessage().getHeader(MssqlCdcConstants.CDC_OPERATION) != null
                                    && letter.getMessage()
                                            .getHeader(MssqlCdcConstants.CDC_EVENT_ID)
                                            .equals(letter.getMessage()
                                                    .getBody(Map.class)
                                                    .get("id"))));
        });

        soon().untilAsserted(() -> assertThat(letters).hasSizeGreaterThan(2).containsOnly(true));
    }
}
