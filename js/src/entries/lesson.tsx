import type { LessonMessages } from "#messages";
import { widget } from "../anywidget/widget";
import { Lesson } from "../lesson/Lesson";
import { Player, PlayerContext } from "../lesson/player";

export default widget<LessonMessages>((kernel) => (
  <PlayerContext.Provider value={new Player(kernel)}>
    <Lesson />
  </PlayerContext.Provider>
));
