study:
  other_language: English
  welcome: 视频对比
  intro: 你将看到 {count} 对视频，每一对都由相同的提示词或输入生成。请看完两个视频，再选出较好的一个。
  kept: 答案保存在当前浏览器中，可以随时中断，之后再继续。最后请保存一个小文件，并把它发给邀请你的人。
  name: 你的名字（可不填，绝不会公开）
  start: 开始
  trial: 第 {number} 对，共 {count} 对
  prompt: 提示词：
  controls: 要求的运动：
  input_image: 输入图像
  input_video: 给定片段
  play: 播放
  pause: 暂停
  time: 播放位置
  question: 哪个视频更好？
  a: A 更好
  tie: 差不多
  b: B 更好
  keys: 快捷键：1 选 A，2 选差不多，3 选 B，回车进入下一对。
  back: 上一对
  next: 下一对
  skip: 跳过
  failed: 有视频未能加载。请刷新页面，或跳过这一对。
  unsaved: 当前浏览器无法保存进度，请不要刷新或关闭页面。
  finished: 谢谢
  send: 还差最后一步：保存答案，并把文件发给邀请你的人。
  save: 保存我的答案
  copy: 如果无法保存文件，请改为发送下面这段文字。
  again: 换一位评分者
  again_sure: 这会清除浏览器中的这些答案。你已经保存了吗？
raters:
  ratings: 人工投票得出的等级分
  wins: 人工投票的胜场
  opinion: 平均意见分
  question: （{question}）
  preference: 哪个更好
  rating: 等级分
  votes: 票数
  cases: 用例数
  interval: "{low} 至 {high}"
  counts: 投票 {votes:,} 张，用例 {cases:,} 个，评分者 {raters:,} 人。
  ratings_are: Bradley-Terry 等级分，均值为 0，附以用例为单位的 95% 置信区间。领先 191 分相当于三胜一负。
  wins_are: 行中的模型战胜列中模型的次数。平局双方各计半场。
  opinion_is: 评分者在其自身量表上的平均评分，附以用例为单位的 95% 置信区间。每个用例权重相同。
  none_here: 这些用例都没有经过人工评价。
  regularised: 有些模型对其余模型从未输过或从未赢过，因此没有有限的等级分与之相符。这里为它们各加了一场平局，真实差距可能更大。
  unconnected: 没有任何投票链把 {models} 与已有等级分的模型连起来。要得到它们的等级分，请收集两组之间的投票。
  none_connected: 这些模型分成几组，组间没有任何投票链相连，因此都没有等级分。要得到等级分，请收集各组之间的投票。
  agreement: 各项分数选中评分者所选胜者的比例
  agreement_is: 一对视频中，得到更多评分者选择的那个是胜者。每个数字是胜者分数也更好的视频对所占的比例，分数相同计一半，因此随机猜测为 50%。下方小字是以用例为单位的 95% 置信区间。第一行是某位评分者的选择与其余人选出的胜者一致的比例，这需要有多人看过同一对视频。
  share_interval: "{low:.0%} 至 {high:.0%}"
  on_pairs: "{count:,} 对"
  unmatched: 有 {count} 张投票未被计入：对应的视频不在这里，或已被替换。
