package example.test;

import static org.junit.Assert.assertEquals;
import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.junitBundles;
import static org.ops4j.pax.exam.CoreOptions.systemPackages;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import javax.inject.Inject;
import mpi.Session;
import mpi.SessionService;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;

/** Runs inside a container with jmca, Declarative Services and the application. */
@RunWith(PaxExam.class)
public class SumTest {
  @Inject Callable<Integer> sum;
  @Inject SessionService sessions;

  @Configuration
  public Option[] configuration() {
    List<Option> options = new ArrayList<>();
    for (File jar : new File("target/bundles").listFiles()) {
      options.add(bundle("reference:" + jar.toURI()));
    }
    options.add(bundle("reference:" + new File("target/classes").toURI()));
    options.add(systemPackages("org.slf4j;version=1.7.36")); // for Pax Exam's own bundles
    options.add(junitBundles());
    return options.toArray(Option[]::new);
  }

  @Test
  public void aContainerAloneIsAJobOfOne() throws Exception {
    try (Session session = sessions.open()) {
      assertEquals(1, session.world().getSize());
    }
    assertEquals(0, (int) sum.call());
  }
}
