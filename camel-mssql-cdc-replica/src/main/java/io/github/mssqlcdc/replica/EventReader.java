package io.github.mssqlcdc.replica;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.github.mssqlcdc.MssqlCdcConstants;
import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.format.Group;
import io.github.mssqlcdc.replica.plan.Event;
import io.github.mssqlcdc.replica.spi.TargetType;
import io.github.mssqlcdc.replica.spi.Values;
import io.github.mssqlcdc.route.Delivery;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Finds the changes in a body: a row, an envelope, a CloudEvent or a list of those, as Java values or as JSON. The values are the body's,
 * so what a route has masked or filtered stays out. The table, its types and the operation are the consumer's.
 */
final class EventReader {
    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private final Exchange exchange;
    private final Delivery delivery;

    EventReader(Exchange exchange, Delivery delivery) {
        this.exchange = exchange;
        this.delivery = delivery;
    }

    List<Event> read() {
        Object body = body();
        if (body instanceof Group group) {
            List<Event> untouched = untouched(group);
            if (untouched != null) {
                return untouched;
            }
        }
        if (body instanceof Collection<?> items) {
            return items.stream()
                    .map(item -> Objects.requireNonNullElseGet(ofEnvelope(item), EventReader::unknown))
                    .toList();
        }
        Event event = ofEnvelope(body);
        return List.of(event == null ? ofRow(body) : event);
    }

    private @Nullable Object body() {
        Object body = exchange.getMessage().getBody();
        if (body == null || body instanceof Map || body instanceof Collection) {
            return body;
        }
        String text = exchange.getMessage().getBody(String.class);
        try {
            return text == null ? null : JSON.readValue(text, Object.class);
        } catch (JsonProcessingException quotesTheBody) {
            return null;
        }
    }

    /** Null if the route may have changed the group. */
    private static @Nullable List<Event> untouched(Group group) {
        List<Change> changes = group.changes();
        List<Event> events = new ArrayList<>(changes.size());
        for (int i = 0; i < changes.size() && changes.size() == group.size(); i++) {
            ChangeRow row = changes.get(i).row();
            if (!(group.get(i).get(imageOf(row)) instanceof Row image && image.isStill(row.values()))) {
                return null;
            }
            events.add(new Event(changes.get(i), row.values()));
        }
        return events.isEmpty() ? null : events;
    }

    private static String imageOf(ChangeRow row) {
        return row.operation().showsOldRow() ? "before" : "after";
    }

    private @Nullable Event ofEnvelope(@Nullable Object item) {
        if (!(item instanceof Map<?, ?> fields) || !(fields.get("id") instanceof String id)) {
            return null;
        }
        Change change = delivery.change(id);
        Object envelope = fields.get("specversion") == null ? fields : fields.get("data");
        return change != null && envelope instanceof Map<?, ?> known
                ? event(change, known.get(imageOf(change.row())))
                : null;
    }

    private Event ofRow(@Nullable Object body) {
        Change change = delivery.onlyChange();
        if (change == null && exchange.getMessage().getHeader(MssqlCdcConstants.OPERATION) != null) {
            // A part of a group. The group itself has its last change's id, but no operation.
            change = delivery.change(exchange.getMessage().getHeader(MssqlCdcConstants.EVENT_ID));
        }
        return change == null ? unknown() : event(change, body);
    }

    private static Event event(Change change, @Nullable Object image) {
        if (change.row().operation().isMarker()
                || (image instanceof Row row && row.isStill(change.row().values()))) {
            return new Event(change, change.row().values());
        }
        if (!(image instanceof Map<?, ?> given)) {
            return unknown();
        }
        TableSchema schema = change.row().schema();
        Map<?, ?> rest = new HashMap<>(given);
        @Nullable Object[] values = schema.absentRow();
        for (int i = 0; i < values.length; i++) {
            String name = schema.columns().get(i).name();
            if (rest.containsKey(name)) {
                Object value = asDelivered(rest.remove(name), change.row().values()[i]);
                try {
                    values[i] = value == null
                            ? null
                            : Values.typed(
                                    value, TargetType.of(schema.types().get(i)).kind());
                } catch (IllegalArgumentException | DateTimeException quotesTheValue) {
                    throw new SetupException("The body's value for column " + name + " of " + schema.table()
                            + " is not a valid " + schema.columns().get(i).sqlType() + ".");
                }
            }
        }
        if (!rest.isEmpty()) {
            throw new SetupException("The body has a field that is not a column of " + schema.table()
                    + ", and so has no type. Add fields after the replica's step.");
        }
        return new Event(change, values);
    }

    /** JSON does not say that a number is a float, and in a sql_variant the column's type does not say so either. */
    private static @Nullable Object asDelivered(@Nullable Object value, @Nullable Object delivered) {
        boolean isSameFloat = value instanceof BigDecimal number
                && ((delivered instanceof Double wide && number.doubleValue() == wide.doubleValue())
                        || (delivered instanceof Float narrow && number.floatValue() == narrow.floatValue()));
        return isSameFloat ? delivered : value;
    }

    private static Event unknown() {
        throw new SetupException(
                "The body is not a row, an envelope or a group of this Exchange's changes. mssql-cdc-replica takes its column types from"
                        + " the mssql-cdc consumer, so the replica must be in a route that starts at the consumer, with no broker in between.");
    }
}
