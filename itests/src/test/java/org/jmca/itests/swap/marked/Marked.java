package org.jmca.itests.swap.marked;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jmca.base.Component;
import org.jmca.base.Context;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlContext;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.io.IoComponent;
import org.jmca.spi.io.IoContext;
import org.jmca.spi.io.IoModule;
import org.jmca.spi.osc.OscComponent;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.OscModule;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.pml.PmlContext;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlContext;
import org.jmca.spi.ptl.PtlModule;

/**
 * Version 2 of any component: the original, which now says when one of its methods first runs. A
 * file in its jar names the original, and a method that is to throw on rank 1.
 */
public abstract class Marked implements Component {
  /** The system property that holds the rank. */
  public static final String RANK = "marked.rank";

  public static final String PLAN = "marked.properties";

  private final Properties plan = new Properties();
  private final Set<String> said = ConcurrentHashMap.newKeySet();
  final Component original;

  Marked() {
    try (InputStream in = Marked.class.getResourceAsStream("/" + PLAN)) {
      plan.load(in);
      original =
          (Component) Class.forName(plan.getProperty("class")).getConstructor().newInstance();
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void register(Context context) throws Exception {
    original.register(context);
  }

  @Override
  public void open(Context context) throws Exception {
    reach("open");
    original.open(context);
  }

  @Override
  public void close() throws Exception {
    original.close();
  }

  <M> Offer<M> mark(Class<M> type, Offer<M> offer) {
    reach("query");
    return offer instanceof Offer.Made<M> made
        ? new Offer.Made<>(watch(type, made.module()), made.priority())
        : offer;
  }

  private <M> M watch(Class<M> type, Object target) {
    Class<?>[] types =
        target instanceof AutoCloseable && !AutoCloseable.class.isAssignableFrom(type)
            ? new Class<?>[] {type, AutoCloseable.class}
            : new Class<?>[] {type};
    InvocationHandler handler =
        (_, method, arguments) -> {
          reach(method.getName());
          try {
            Object result = method.invoke(target, arguments);
            return result instanceof BtlEndpoint ? watch(BtlEndpoint.class, result) : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return type.cast(Proxy.newProxyInstance(Marked.class.getClassLoader(), types, handler));
  }

  private void reach(String method) {
    if (method.equals(plan.getProperty("throws")) && "1".equals(System.getProperty(RANK))) {
      throw new IllegalStateException("planned failure in " + method);
    }
    if (method.equals(plan.getProperty("waits"))) {
      System.out.println("waiting in " + method);
      while (!Files.exists(Path.of(plan.getProperty("until")))) {
        LockSupport.parkNanos(10_000_000);
      }
    }
    if (said.add(method)) {
      System.out.println("new " + getClass().getSimpleName() + " runs " + method);
    }
  }

  @McaComponent(framework = "btl", name = "sm")
  public static final class Btl extends Marked implements BtlComponent {
    @Override
    public Offer<BtlModule> query(BtlContext context) throws Exception {
      return mark(BtlModule.class, ((BtlComponent) original).query(context));
    }
  }

  @McaComponent(framework = "pml", name = "ob1", priority = 20)
  public static final class Pml extends Marked implements PmlComponent {
    @Override
    public Offer<PmlModule> query(PmlContext context) throws Exception {
      return mark(PmlModule.class, ((PmlComponent) original).query(context));
    }
  }

  @McaComponent(framework = "coll", name = "tuned", priority = 30)
  public static final class Coll extends Marked implements CollComponent {
    @Override
    public Offer<CollModule> query(CollContext context) throws Exception {
      return mark(CollModule.class, ((CollComponent) original).query(context));
    }
  }

  @McaComponent(framework = "ptl", name = "tcp", priority = 80)
  public static final class Ptl extends Marked implements PtlComponent {
    @Override
    public Offer<PtlModule> query(PtlContext context) throws Exception {
      return mark(PtlModule.class, ((PtlComponent) original).query(context));
    }
  }

  @McaComponent(framework = "osc", name = "pt2pt", priority = 10)
  public static final class Osc extends Marked implements OscComponent {
    @Override
    public Offer<OscModule> query(OscContext context) throws Exception {
      return mark(OscModule.class, ((OscComponent) original).query(context));
    }
  }

  @McaComponent(framework = "io", name = "nio", priority = 30)
  public static final class Io extends Marked implements IoComponent {
    @Override
    public Offer<IoModule> query(IoContext context) throws Exception {
      return mark(IoModule.class, ((IoComponent) original).query(context));
    }
  }

  /** A wrapper that is off until it is started. */
  @McaComponent(framework = "pml", name = "watch")
  public static final class Wrapper extends Marked implements PmlComponent {
    private static final Param<Boolean> ENABLE = Param.bool("enable", false, "On.").settable();

    @Override
    public Offer<PmlModule> query(PmlContext context) {
      return context.get(ENABLE)
          ? Offer.wrapping(inner -> super.watch(PmlModule.class, inner))
          : Offer.decline("it is off");
    }
  }
}
