package io.keyway.driver.export;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.planner.api.Export;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;
import org.yaml.snakeyaml.DumperOptions;

/** Writes definitions: as SQL, or in one of the forms that deploy to AWS. */
final class SchemaWriter {
  private SchemaWriter() {}

  static long write(
      Export.Schema schema, ExportOptions options, Writer out, Consumer<String> warnings)
      throws IOException {
    for (Table table : schema.tables()) {
      List<String> unkept = schema.otherSettings().apply(table);
      if (!unkept.isEmpty()) {
        warnings.accept(
            "The file leaves out these settings of table %s: %s. A table made from it would lack them, and any tags, backups or auto scaling."
                .formatted(table.name(), String.join(", ", unkept)));
      }
    }
    if (options.format() == ExportFormat.SQL) {
      out.write(String.join("\n", schema.ddl().stream().map(sql -> sql + ";\n").toList()));
      return (long) schema.tables().size() + schema.views().size();
    }
    List<Table> tables = schema.tables();
    if (tables.isEmpty()) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "There is no table to export, and AWS takes no empty definition. Create a table first.");
    }
    CreateTableRequest.checkNames(tables);
    if (options.format() == ExportFormat.CREATE_TABLE) {
      out.write(json(CreateTableRequest.request(only(tables, warnings))));
    } else if (options.format() == ExportFormat.TERRAFORM) {
      JsonNode configuration = TerraformConfiguration.configuration(tables);
      out.write(options.isJson() ? json(configuration) : HclWriter.text(configuration));
    } else {
      JsonNode template = CloudFormationTemplate.template(tables);
      out.write(options.isJson() ? json(template) : yaml(template));
    }
    List<String> detailed =
        tables.stream()
            .filter(table -> !table.details().equals(TableDetails.NONE))
            .map(Table::name)
            .toList();
    if (!detailed.isEmpty()) {
      warnings.accept(
          "DynamoDB has no constraints, identities or comments, so the file leaves out those of %s. Add them with ALTER TABLE once the tables exist, or export to .sql."
              .formatted(String.join(", ", detailed)));
    }
    if (!schema.views().isEmpty()) {
      warnings.accept(
          "DynamoDB has no views, so the file leaves out %s. An export to .sql keeps them."
              .formatted(String.join(", ", schema.views())));
    }
    return tables.size();
  }

  private static Table only(List<Table> tables, Consumer<String> warnings) {
    Table table = tables.get(0);
    if (tables.size() > 1) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "A create_table file holds one table, and there are %s. Name one, as in EXPORT SCHEMA \"%s\" TO ..., or use the format cloudformation."
              .formatted(tables.size(), table.name()));
    }
    if (table.ttl() != null) {
      warnings.accept(
          "CreateTable cannot set a TTL. Once %s exists, turn it on for %s with aws dynamodb update-time-to-live, or use the format cloudformation."
              .formatted(table.name(), table.ttl()));
    }
    return table;
  }

  /** In ASCII, since the AWS command line reads a file in the locale's encoding. */
  private static String json(JsonNode tree) throws IOException {
    DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
    DefaultPrettyPrinter layout =
        new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
            .withObjectIndenter(indenter)
            .withArrayIndenter(indenter);
    JsonMapper mapper = JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    return mapper.writer(layout).writeValueAsString(tree) + "\n";
  }

  /** In ASCII too, and with every string in quotes: YAML reads N, no and 1e3 as other types. */
  private static String yaml(JsonNode tree) throws IOException {
    DumperOptions layout = new DumperOptions();
    layout.setAllowUnicode(false);
    layout.setSplitLines(false);
    layout.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    YAMLFactory factory =
        YAMLFactory.builder()
            .dumperOptions(layout)
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
            .build();
    return new YAMLMapper(factory).writeValueAsString(tree);
  }
}
