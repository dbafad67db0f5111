package org.jmca.itests.osgi.app;

import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jmca.base.Offer;
import org.jmca.base.host.McaHost;
import org.jmca.base.host.McaService;
import org.jmca.spi.coll.CollComponent;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.metatype.AttributeDefinition;
import org.osgi.service.metatype.MetaTypeInformation;
import org.osgi.service.metatype.MetaTypeService;
import org.osgi.service.metatype.ObjectClassDefinition;

/** What a test does with Configuration Admin and Metatype. */
public final class Admin {
  private static final String PID = "org.jmca";

  private Admin() {}

  /** With no values it deletes the configuration. */
  public static void configure(Map<String, ?> values) throws IOException {
    Configuration configuration = Checks.service(ConfigurationAdmin.class).getConfiguration(PID);
    if (values.isEmpty()) {
      configuration.delete();
    } else {
      configuration.update(FrameworkUtil.asDictionary(values));
    }
  }

  /** Each attribute's type, default and options, as the Metatype service has them for a bundle. */
  public static Map<String, String> attributes(Bundle bundle) {
    Map<String, String> all = new TreeMap<>();
    MetaTypeInformation information =
        Checks.service(MetaTypeService.class).getMetaTypeInformation(bundle);
    for (AttributeDefinition each :
        information
            .getObjectClassDefinition(PID, null)
            .getAttributeDefinitions(ObjectClassDefinition.ALL)) {
      all.put(
          each.getID(),
          each.getType()
              + " "
              + each.getDefaultValue()[0]
              + " "
              + Arrays.toString(each.getOptionValues()));
    }
    return all;
  }

  /** A host of the bundle mca-base, with the coll framework open. */
  public static AutoCloseable host() {
    McaHost host = Checks.service(McaService.class).open();
    host.select(CollComponent.FRAMEWORK, "a test", (_, context) -> Offer.of(context.owner()));
    return host;
  }
}
