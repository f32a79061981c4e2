import type { LessonMessages } from "#messages";
import { Lesson } from "../lesson/Lesson";
import { Player, PlayerContext } from "../lesson/player";
import { widget } from "../ui/widget";

export default widget<LessonMessages>((kernel) => (
  <PlayerContext.Provider value={new Player(kernel)}>
    <Lesson />
  </PlayerContext.Provider>
));
