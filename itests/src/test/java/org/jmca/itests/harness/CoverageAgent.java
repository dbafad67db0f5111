package org.jmca.itests.harness;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;

/**
 * Saves JaCoCo's data in the JVMs of jobs, for the coverage profile. JaCoCo's own way would miss a
 * rank that halts, and one that is killed while it writes would spoil the file of all.
 */
public final class CoverageAgent implements ClassFileTransformer, Runnable {
  private static final String KEY = CoverageAgent.class.getName();

  private final String folder;

  private CoverageAgent(String folder) {
    this.folder = folder;
  }

  public static void premain(String folder, Instrumentation jvm) throws UnmodifiableClassException {
    CoverageAgent agent = new CoverageAgent(folder);
    Runtime.getRuntime().addShutdownHook(new Thread(agent));
    System.getProperties().put(KEY, agent); // The JDK's own classes can see no other place.
    jvm.addTransformer(agent, true);
    jvm.retransformClasses(Runtime.class);
    jvm.removeTransformer(agent);
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
    if (type != Runtime.class) {
      return null;
    }
    CodeTransform dumpFirst =
        new CodeTransform() {
          @Override
          public void atStart(CodeBuilder code) {
            ClassDesc properties = ClassDesc.of("java.util.Properties");
            ClassDesc runnable = ClassDesc.of("java.lang.Runnable");
            code.invokestatic(
                    ClassDesc.of("java.lang.System"),
                    "getProperties",
                    MethodTypeDesc.of(properties))
                .ldc(KEY)
                .invokevirtual(properties, "get", MethodTypeDesc.of(CD_Object, CD_Object))
                .checkcast(runnable)
                .invokeinterface(runnable, "run", MTD_void);
          }

          @Override
          public void accept(CodeBuilder code, CodeElement element) {
            code.with(element);
          }
        };
    return ClassFile.of()
        .transformClass(
            ClassFile.of().parse(bytes),
            ClassTransform.transformingMethodBodies(
                method -> method.methodName().equalsString("halt"), dumpFirst));
  }

  @Override
  public void run() {
    try {
      Object jacoco = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
      Object data =
          Class.forName("org.jacoco.agent.rt.IAgent")
              .getMethod("getExecutionData", boolean.class)
              .invoke(jacoco, false);
      File draft = new File(folder, ProcessHandle.current().pid() + "-" + System.nanoTime());
      try (OutputStream out = new FileOutputStream(draft)) {
        out.write((byte[]) data);
      }
      var _ = draft.renameTo(new File(draft + ".exec"));
    } catch (ReflectiveOperationException | IOException | OutOfMemoryError _) {
      // The JVM must halt all the same.
    }
  }
}
