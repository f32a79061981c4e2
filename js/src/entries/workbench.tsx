import type { PaneMessages } from "#messages";
import { widget } from "../anywidget/widget";
import { Bench, BenchContext } from "../workbench/bench";
import { Workbench } from "../workbench/Workbench";

export default widget<PaneMessages>((kernel) => (
  <BenchContext.Provider value={new Bench(kernel)}>
    <Workbench />
  </BenchContext.Provider>
));
